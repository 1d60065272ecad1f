"""Files as people have them give the result of the clean one."""

import logging
import subprocess

import av
import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

import referee
from datasets.drawing.font_decks import draw_deck
from datasets.evaluation.reading import laid_out
from referee.capture import photos
from referee.capture.frame import Rotation
from referee.capture.photos import load_photo
from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.cards import Card
from referee.game.seats import Seat
from referee.service.file_scoring import RoundOptions, read_round, referee_round
from referee.vision.models import Models
from referee.vision.photo import read_picture
from scripts.harness import CENTRE_CLIP
from tests.helpers import TRUTH, lull_after
from tests.stream_servers import ffmpeg

FROM_S, TO_S = 3.6, lull_after(4)
"""Two plays, one of them a race, among piles that are already there."""
H264 = "-c:v libx264 -preset ultrafast -crf 20"
HEVC = "-c:v libx265 -preset ultrafast -crf 20 -x265-params log-level=none -tag:v hvc1"
TO_HDR = "-vf zscale=min=170m:pin=709:tin=709:m=2020_ncl:p=2020:npl=203:t={},format=yuv420p10le "
SOUND = "-f lavfi -i sine=d=9 -map 1:a -map 0:v"
KINDS = {
    "Zoë's round 1.MOV": f"{SOUND} {H264}",
    "late start.mkv": f"{SOUND} {H264} -output_ts_offset 4000",
    "late start.ts": f"{H264} -output_ts_offset 90",
    "vp9.webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 4M",
    "mjpeg.avi": "-c:v mjpeg -q:v 3 -pix_fmt yuvj422p",
    "b-frames.avi": "-c:v libx264 -preset veryfast -crf 20",
    "hlg.mov": TO_HDR.format("arib-std-b67") + HEVC,
    "pq.mp4": TO_HDR.format("smpte2084") + HEVC,
    "4k.mp4": f"-vf scale=3840:2160 {H264}",
    "odd sides.mkv": f"-vf scale=1279:719 -pix_fmt yuv444p {H264}",
    "15 fps.mp4": f"-vf fps=15 {H264}",
    "240 fps.mp4": f"-vf framerate=240 {H264}",
    "variable.mp4": f"-vf select=gt(mod(n*n\\,7)\\,0) -fps_mode vfr {H264}",
}


@pytest.fixture(scope="module")
def models():
    return Models()


def made(path, options):
    cut = ["-ss", FROM_S, "-to", TO_S, "-i", CENTRE_CLIP]
    subprocess.run(ffmpeg(*cut, *options.split(), path), check=True)
    return path


def check_plays(path, models, hour=lambda hour: hour, to_s=TO_S, may_tie=False):
    seats = [Seat(name, (hour(at),)) for name, at in TRUTH["seats"].items()]
    filmed = RoundOptions(seats)
    outcome = referee_round(read_round([path], filmed), filmed, models).match.round(1)
    rulings = outcome.rulings
    true = [play for play in TRUTH["plays"] if FROM_S < play["time"] < to_s]
    assert len(rulings) == len(true) > 0
    for ruling, real in zip(rulings, true, strict=True):
        assert (str(ruling.landing.card), ruling.landing.player) == (real["card"], real["player"])
        assert ruling.landing.window.middle_ns / 1e9 == pytest.approx(
            real["time"] - FROM_S, abs=0.15
        )
        is_tie = may_tie and "race_gap" in real and ruling.verdict == "too_close"
        assert is_tie or ruling.verdict == real["ruling"]
        assert is_tie or ruling.sure or (ruling.verdict == "beaten" and not outcome.questions)


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_film(tmp_path, models, name, caplog):
    check_plays(made(tmp_path / name, KINDS[name]), models, may_tie=name.startswith(("15", "var")))
    assert caplog.messages == []


@pytest.mark.parametrize("name", ["a.mkv", "a.avi"])
def test_a_title_that_is_not_utf8(tmp_path, name):
    path = made(tmp_path / name, f"{H264} -metadata title=Zo_s -metadata:s:v title=Zo_s")
    path.write_bytes(path.read_bytes().replace(b"Zo_s", "Zoës".encode("latin-1")))
    assert next(VideoFile(path).frames()).time_ns == 0


def test_a_mirrored_film_has_mirrored_seats(tmp_path, models):
    check_plays(made(tmp_path / "a.mp4", f"-vf hflip {H264}"), models, lambda hour: 12 - hour or 12)


def test_a_sideways_film(tmp_path, models):
    sideways = made(tmp_path / "a.mp4", f"-vf transpose=clock {H264}")
    with av.open(sideways) as source, av.open(tmp_path / "b.mp4", "w") as flagged:
        (stream := flagged.add_stream_from_template(source.streams[0])).set_display_rotation(90)
        for packet in (packet for packet in source.demux() if packet.dts is not None):
            packet.stream = stream
            flagged.mux(packet)
    check_plays(tmp_path / "b.mp4", models)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_all_eight_ways_that_a_file_can_ask_to_be_shown(tmp_path, turns, mirrored):
    with av.open(tmp_path / "a.mp4", "w") as container:
        stream = container.add_stream("libx264", 30, width=96, height=64)
        stream.set_display_rotation(90 * turns, hflip=mirrored)
        container.mux(stream.encode(av.VideoFrame(96, 64)) + stream.encode())
    with av.open(tmp_path / "a.mp4") as container:
        turn = Rotation.of(next(container.decode()))
    stored = np.arange(6, dtype=np.uint8).reshape(2, 3)
    assert turn(stored).tolist() == np.rot90(stored, turns)[:, :: -1 if mirrored else 1].tolist()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", "-movflags faststart"),
        ("b.mp4", "-movflags frag_keyframe+empty_moov -g 15"),
        ("a.mkv", ""),
        ("live.mkv", "-live 1"),
        ("a.avi", ""),
    ],
)
def test_a_film_cut_off_mid_write_is_scored_as_far_as_it_goes(
    tmp_path, models, caplog, name, options
):
    path = made(tmp_path / name, f"-c:v libx264 -preset ultrafast -b:v 4M -minrate 4M {options}")
    with av.open(path) as container:
        cut = next(p.pos + p.size // 2 for p in container.demux() if p.pts * p.time_base > 1.2)
    path.write_bytes(path.read_bytes()[:cut])
    with caplog.at_level(logging.WARNING):
        check_plays(path, models, to_s=FROM_S + 1.2)
    assert "cut off" in caplog.text


def test_an_mp4_cut_off_before_its_index_is_named(tmp_path):
    (path := made(tmp_path / "a.mp4", H264)).write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(RefereeError, match="cut off before its index"):
        VideoFile(path)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("s=8200x64:d=0.1", "each side must be"),
        ("s=32x32:d=0.1", "each side must be"),
        ("s=64x64:r=2000:d=0.01", "over 1000 frames"),
        ("s=64x64:r=1/1000:d=23000", "over 6 hours"),
    ],
)
def test_a_film_past_the_limits_is_refused_at_once(tmp_path, source, cause):
    make = ffmpeg("-f", "lavfi", "-i", f"color={source}", *H264.split(), tmp_path / "a.mp4")
    subprocess.run(make, check=True)
    with pytest.raises(RefereeError, match=cause):
        VideoFile(tmp_path / "a.mp4")


@pytest.mark.parametrize(("fps", "is_warned_of"), [(6, True), (15, False)])
def test_too_few_frames_are_warned_of(tmp_path, caplog, fps, is_warned_of):
    VideoFile(made(tmp_path / "a.mp4", f"-r {fps} {H264}"))
    assert ("plays can be missed" in caplog.text) is is_warned_of


CARDS = ["AS", "7H", "10D", "QC"]


@pytest.fixture(scope="module")
def photo():
    rng = np.random.default_rng(1)
    picture = laid_out(rng, draw_deck(rng), [Card.parse(card) for card in CARDS], row=4)
    return Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))


def sideways(photo, path):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    turned = photo.rotate(90, expand=True)
    if path.suffix == ".HEIC":
        pillow_heif.from_pillow(turned).save(path, exif=exif.tobytes(), quality=90)
    else:
        turned.save(path, exif=exif, quality=90)


def with_a_hidden_copy(photo, path):
    """Under its clear half lie more cards, which nobody can see."""
    both = ImageOps.expand(photo.convert("RGBA"), (0, 0, 0, photo.height))
    (hidden := photo.copy()).putalpha(0)
    both.paste(hidden, (0, photo.height))
    both.save(path)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("à l'envers.jpg", sideways),
        ("a.webp", sideways),
        ("IMG 1.HEIC", sideways),
        ("alpha.png", with_a_hidden_copy),
        ("cmyk.jpg", lambda photo, path: photo.convert("CMYK").save(path, quality=90)),
        ("deep.png", lambda photo, path: cv2.imwrite(str(path), np.uint16(photo)[..., ::-1] * 257)),
        ("misnamed.jpg", lambda photo, path: photo.save(path, "PNG")),
    ],
)
def test_each_kind_of_photo(tmp_path, models, photo, name, save):
    save(photo, tmp_path / name)
    found = read_picture(load_photo(tmp_path / name), models.finder, models.reader)
    assert [seen.name for seen in found] == CARDS


def test_a_photo_that_is_cut_off_or_too_large_is_refused(tmp_path, photo, monkeypatch):
    photo.save(path := tmp_path / "a.jpg")
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(RefereeError, match="cut off"):
        load_photo(path)
    monkeypatch.setattr(photos, "MOST_MEGAPIXELS", 0.1)
    pillows_own = Image.MAX_IMAGE_PIXELS
    with pytest.raises(RefereeError, match="megapixels"):
        load_photo(path)
    assert pillows_own == Image.MAX_IMAGE_PIXELS


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_only_its_end_marker_is_read(tmp_path, photo, progressive):
    photo.save(path := tmp_path / "a.jpg", progressive=progressive)
    whole, packed = load_photo(path), path.read_bytes()
    path.write_bytes(packed[:-2])
    assert np.array_equal(load_photo(path), whole)
    path.write_bytes(packed[: len(packed) // 2])
    with pytest.raises(RefereeError, match="cut off"):
        load_photo(path)


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_a_huge_photo_is_read_smaller_and_reported_in_its_own_pixels(
    tmp_path, photo, monkeypatch, name
):
    photo.resize((2 * photo.width, 2 * photo.height)).save(path := tmp_path / name)
    whole = referee.read_photo(path)
    monkeypatch.setattr(photos, "MOST_KEPT_PIXELS", photo.width * photo.height)
    assert load_photo(path).shape[1::-1] == photo.size
    for small, large in zip(referee.read_photo(path), whole, strict=True):
        assert small.card == large.card
        assert np.mean(small.corners, 0) == pytest.approx(np.mean(large.corners, 0), abs=5)


def test_a_photo_with_no_colour_has_no_sure_suit(tmp_path, models, photo, caplog):
    photo.convert("L").convert("RGB").save(tmp_path / "a.jpg", quality=90)
    found = read_picture(load_photo(tmp_path / "a.jpg"), models.finder, models.reader)
    assert [seen.name for seen in found] == [None] * len(CARDS)
    assert "no colour" in caplog.text
