// Beeps and a spoken caller. Each screen has its own choice.

import { el } from "../dom.js";

const CHOICES = { off: "Silent", beeps: "Beeps", caller: "Beeps and a spoken caller" };
/** The referee may be listening for these. */
const SHOUTS = /demon|nerts|pounce|blitz|ligretto/gi;
const NOTE_S = 0.2;
let speaker;

const choice = () => localStorage.getItem("sound") ?? "beeps";

/** A page's other voices send their words to a server. */
const ownVoice = () =>
  window.speechSynthesis
    ?.getVoices()
    .find(({ localService, lang }) => localService && /^en/.test(lang));

/** Each note is a pitch in Hz, or 0 for a rest. */
export function beep(...notes) {
  if (choice() === "off") return;
  speaker ??= new AudioContext();
  // Until someone has touched the page, notes would wait, and then all sound at once.
  if (speaker.state === "suspended" && navigator.userActivation?.hasBeenActive === false) return;
  notes.forEach((frequency, index) => {
    if (!frequency) return;
    const tone = new OscillatorNode(speaker, { frequency, type: "triangle" });
    tone.connect(speaker.destination);
    tone.start(speaker.currentTime + index * NOTE_S);
    tone.stop(speaker.currentTime + (index + 1) * NOTE_S);
  });
}

export function say(text) {
  const voice = choice() === "caller" && ownVoice();
  if (!voice) return;
  const words = text.replace(SHOUTS, "").replace(/ ms$/, " milliseconds");
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice }));
}

export function soundChoice() {
  const options = Object.entries(CHOICES).map(([value, name]) => el("option", { value }, name));
  const [select, fault] = [el("select", {}, ...options), el("p", { className: "caution" })];
  const check = () => {
    const isMute = choice() === "caller" && !ownVoice();
    fault.textContent = isMute
      ? "This browser has no English voice of its own, so it only beeps."
      : "";
  };
  select.value = choice();
  select.onchange = () => {
    localStorage.setItem("sound", select.value);
    check();
    beep(520);
    say("Ready when you are");
  };
  check();
  return el("div", {}, el("label", {}, "Sound on this screen", select), fault);
}

// A browser loads its voices when they are first asked for.
ownVoice();
