// Choosing the camera, and the checks on its picture.

import { showAim } from "../common/aim.js";
import { button, byId, el, render, span } from "../common/dom.js";
import { mounting } from "../common/help.js";
import { fetchJson, send } from "../common/server.js";
import { showCode } from "../phones.js";

const CHECK_EVERY_MS = 2000;
const MARKS = { true: ["✓", "good"], false: ["!", "bad"], null: ["?", "unknown"] };
let [devices, inUse, isUp, isFlowing] = [[], null, false, false];

function choice({ name, source, face, label }) {
  const picture = face
    ? span("face", face)
    : el("img", { alt: "", src: `api/cameras/thumbnail?${new URLSearchParams({ name })}` });
  const chooser = button(picture, () => send("source", { source }), "choice");
  chooser.append(label ?? name);
  return chooser;
}

function showChoices() {
  const choices = [
    ...devices,
    { name: "the phone", source: "phone", face: span("handset"), label: "A phone" },
    { name: null, source: "none", face: "✎", label: "No camera" },
  ];
  const isOther = !choices.some(({ name }) => name === inUse);
  const other = () =>
    el("p", { className: "choice", ariaCurrent: true }, span("face", "▶"), span("label", inUse));
  render(byId("cameras"), [choices, isOther && inUse], () => [
    ...choices.map(choice),
    isOther ? other() : "",
  ]);
  choices.forEach(({ name }, index) => {
    byId("cameras").children[index].ariaCurrent = name === inUse;
  });
}

function checkItem({ name, ok, advice }) {
  const [mark, className] = MARKS[ok];
  const sign = Object.assign(span("sign", mark), { role: "img", ariaLabel: className });
  return el("li", { className }, sign, el("p", {}, el("strong", {}, name), advice));
}

async function check() {
  devices = await fetchJson("cameras");
  showChoices();
  return isFlowing ? fetchJson("aim") : null;
}

async function keepChecking() {
  if (isUp && !document.hidden) {
    let checks = [];
    const aim = await check().catch(({ message }) => {
      checks = [{ name: "Not checked", ok: null, advice: message }];
    });
    checks = aim?.checks ?? checks;
    showAim(byId("aim-outlines"), byId("aim"), aim);
    render(byId("checks"), checks, () => checks.map(checkItem));
  }
  setTimeout(keepChecking, isUp && byId("checks").children.length ? CHECK_EVERY_MS : 800);
}

/** @param {DashboardState} state */
export function showCamera({ camera, phones }, view) {
  [inUse, isUp, isFlowing] = [camera.name, view === "setup", camera.flowing];
  showChoices();
  byId("ways-to-stand").hidden = camera.flowing || !phones.camera;
  showCode(
    byId("camera-code"),
    camera.flowing ? undefined : phones.camera,
    "Scan this with the phone, and stand it up high.",
    "Its browser will warn you, because this computer made its own certificate. Go on to the page.",
  );
}

byId("other-source").onsubmit = async (event) => {
  event.preventDefault();
  if (await send("source", { source: byId("source").value })) event.target.reset();
};
byId("ways-to-stand").append(mounting());
keepChecking();
