// The sound of dice, made in code: a click for each as it lands, and two notes for the verdict.
const MOST_CLICKS = 14;
const NOTES = { true: [523, 784], false: [330, 247] };
let audio;

/** Browsers let a page make sound only after a tap that asked for it. */
addEventListener("click", () => {
  if (document.documentElement.dataset.sound !== "true") return;
  audio ??= new AudioContext();
  audio.resume();
});

function strike(type, frequency, start, seconds, loudness) {
  const tone = new OscillatorNode(audio, { type, frequency });
  const fading = new GainNode(audio);
  fading.gain.setValueAtTime(loudness, start);
  fading.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  tone.connect(fading).connect(audio.destination);
  tone.start(start);
  tone.stop(start + seconds);
}

export function clatter(dice, success, verdictSeconds) {
  audio ??= new AudioContext();
  const now = audio.currentTime;
  for (let click = 0; click < Math.min(2 * dice, MOST_CLICKS); click += 1) {
    strike("triangle", 900 + 1600 * Math.random(), now + 0.36 * Math.random(), 0.03, 0.16);
  }
  for (const [place, frequency] of (NOTES[success] ?? []).entries()) {
    strike("sine", frequency, now + verdictSeconds + 0.11 * place, 0.35, 0.12);
  }
}
