// The small player, in which an episode goes on while other things are read.

import { isOnline } from "./connection.js";
import { all, around, one, pane } from "./dom.js";
import { iconButton, make, nameButton } from "./elements.js";
import { go, onPane, shownPane } from "./navigation.js";
import { reporting, say } from "./notices.js";
import { post } from "./server.js";

const speeds = [1, 1.25, 1.5, 1.75, 2, 0.75];
/** In seconds. */
const backSkip = 15;
const forwardSkip = 30;
/** A place is kept each time that so many seconds have been played. */
const keepingInterval = 10;
/** A silence is explained once it has lasted so many milliseconds. */
const longestQuietStall = 3000;

/** @type {Map<string, {source: string, seconds: number}>} Where each file was left, for panes that came before that. */
const leftAt = new Map();

/** @type {Player | null} */
let player = null;

export function startPlayer() {
  for (const name of ["pause", "seeked", "timeupdate"]) document.addEventListener(name, keepPlace, { capture: true });
  // Audio in a text has the browser's own controls. It moves to the player once it is started.
  document.addEventListener("play", ({ target }) => notePlaying(target), { capture: true });
  document.addEventListener("click", ({ target }) => {
    const audio = one("audio", around(target, ".listen")?.parentElement ?? null);
    if (audio instanceof HTMLAudioElement) listenTo(audio);
  });
  document.addEventListener("visibilitychange", () => player && sendPlace(player.audio));
  document.addEventListener("freshpane", (event) => event instanceof CustomEvent && takePlaces(event.detail));
  onPane("detail", labelButtons);
}

/** Plays or pauses the open item's episode or video, or else whatever is in the player. */
export function togglePlayer() {
  const own = one("audio, video", pane("detail"));
  if (own instanceof HTMLAudioElement) listenTo(own);
  else if (own instanceof HTMLVideoElement) toggle(own);
  else if (player) toggle(player.audio);
}

/** @param {HTMLAudioElement} audio */
function listenTo(audio) {
  toggle(playerFor(audio).audio);
}

/** @param {HTMLMediaElement} media */
function toggle(media) {
  if (!media.paused) return media.pause();
  if (media.error || (media === player?.audio && player.isStalled)) reconnect(media);
  // A file that cannot be played is reported by its error event, and a pause that comes first is no failure.
  media.play().catch(() => {});
}

/** @param {HTMLMediaElement} media Asks for its file anew, and stays where it was. */
function reconnect(media) {
  const { currentTime } = media;
  media.load();
  if (currentTime > 0) media.currentTime = currentTime;
}

/** @param {EventTarget | null} media */
function notePlaying(media) {
  if (media instanceof HTMLVideoElement) player?.audio.pause();
  if (!(media instanceof HTMLAudioElement) || media === player?.audio) return;
  const { audio } = playerFor(media);
  if (audio === media) return;
  media.pause();
  if (audio.paused) toggle(audio);
}

/**
 * The player that has this file, which replaces the player of any other.
 * @param {HTMLAudioElement} audio
 */
function playerFor(audio) {
  if (player && player.audio.dataset.file === audio.dataset.file) return player;
  player?.close();
  const left = leftAt.get(audio.dataset.file ?? "");
  if (left?.source === audio.src) audio.currentTime = left.seconds;
  // The browser reads the start from the address only once the file comes, and it may never come.
  else if (audio.readyState === 0) audio.currentTime = Number(/#t=(\d+)$/.exec(audio.src)?.[1] ?? 0);
  // The element itself moves, since a phone lets only the element that was pressed play.
  audio.after(audio.cloneNode());
  player = new Player(audio, pane("detail"));
  return player;
}

class Player {
  /** Whether it has been waiting for the file for a while. */
  isStalled = false;
  #stallTimer = 0;
  #toggle = iconButton("Play", "i i-play", () => toggle(this.audio));
  #speed = iconButton("Speed", "speed", () => this.#changeSpeed());
  /** @type {HTMLInputElement} */
  #seek = make("input", { type: "range", max: "0", oninput: () => this.#seekTo(this.#seek.valueAsNumber) });
  #elapsed = make("span");
  #remaining = make("span");
  #heading = make("span");

  /**
   * @param {HTMLAudioElement} audio
   * @param {HTMLElement} detail The pane of its item.
   */
  constructor(audio, detail) {
    this.audio = audio;
    this.title = detail.dataset.title ?? "";
    const address = detail.matches(".preview") ? `/item/${detail.dataset.ref}` : location.href;
    this.element = make(
      "aside",
      { id: "player" },
      make("a", { href: address, dir: "auto", onclick: returnToItem }, this.#heading),
      iconButton(`Back ${backSkip} seconds`, "i i-back-15", () => this.#skip(-backSkip)),
      this.#toggle,
      iconButton(`Forward ${forwardSkip} seconds`, "i i-forward-30", () => this.#skip(forwardSkip)),
      make("div", { className: "seek" }, this.#elapsed, this.#seek, this.#remaining),
      this.#speed,
      iconButton("Close the player", "i i-close", () => this.close()),
      audio,
    );
    this.element.setAttribute("aria-label", "Player");
    this.#seek.setAttribute("aria-label", "Position");
    document.body.append(this.element);
    this.#setSpeed(Number(localStorage.getItem("speed")) || 1);
    for (const name of ["play", "pause", "timeupdate", "durationchange", "ratechange"]) {
      audio.addEventListener(name, () => this.#show());
    }
    audio.addEventListener("waiting", () => this.#watchForStall());
    audio.addEventListener("playing", () => this.#endStall());
    audio.addEventListener("error", () => {
      audio.pause();
      this.#endStall();
      say(explainError(audio), true);
    });
    this.#offerToSystem(this.title, one(".origin .facts > :last-child", detail)?.textContent ?? "");
    this.#show();
  }

  close() {
    const { audio } = this;
    sendPlace(audio);
    const seconds = audio.ended ? 0 : audio.currentTime;
    if (audio.readyState > 0 || seconds > 0) leftAt.set(audio.dataset.file ?? "", { source: audio.src, seconds });
    this.#endStall();
    this.element.remove();
    // This stops the download too, and takes the controls off the lock screen.
    audio.removeAttribute("src");
    audio.load();
    player = null;
    if (navigator.mediaSession) navigator.mediaSession.metadata = null;
    labelButtons();
  }

  /**
   * Gives the lock screen and headphones their controls.
   * @param {string} title
   * @param {string} artist
   */
  #offerToSystem(title, artist) {
    const session = navigator.mediaSession;
    if (!session) return;
    session.metadata = new MediaMetadata({ title, artist });
    session.setActionHandler("seekbackward", ({ seekOffset }) => this.#skip(-(seekOffset ?? backSkip)));
    session.setActionHandler("seekforward", ({ seekOffset }) => this.#skip(seekOffset ?? forwardSkip));
    session.setActionHandler("seekto", ({ seekTime }) => this.#seekTo(seekTime ?? 0));
  }

  #watchForStall() {
    clearTimeout(this.#stallTimer);
    this.#stallTimer = setTimeout(() => {
      if (this.audio.readyState >= HTMLMediaElement.HAVE_FUTURE_DATA) return;
      this.isStalled = true;
      this.#show();
    }, longestQuietStall);
  }

  #endStall() {
    clearTimeout(this.#stallTimer);
    this.isStalled = false;
    this.#show();
  }

  #show() {
    const { currentTime, duration, paused, playbackRate } = this.audio;
    const hasLength = Number.isFinite(duration);
    const heading = this.isStalled && !paused ? "Waiting for the network…" : this.title;
    if (this.#heading.textContent !== heading) this.#heading.textContent = heading;
    nameButton(this.#toggle, paused ? "Play" : "Pause");
    showState(this.#toggle, paused);
    this.#speed.textContent = `${playbackRate}×`;
    nameButton(this.#speed, `Speed ${playbackRate}×`);
    this.#seek.max = String(hasLength ? Math.floor(duration) : 0);
    this.#seek.valueAsNumber = currentTime;
    this.#seek.setAttribute("aria-valuetext", clock(currentTime));
    this.#elapsed.textContent = clock(currentTime);
    this.#remaining.textContent = hasLength ? `−${clock(duration - currentTime)}` : "";
    labelButtons();
  }

  /** @param {number} seconds */
  #skip(seconds) {
    this.#seekTo(this.audio.currentTime + seconds);
  }

  /** @param {number} seconds */
  #seekTo(seconds) {
    this.audio.currentTime = Math.max(0, seconds);
    this.#show();
  }

  #changeSpeed() {
    this.#setSpeed(speeds[(speeds.indexOf(this.audio.playbackRate) + 1) % speeds.length]);
    localStorage.setItem("speed", String(this.audio.playbackRate));
  }

  /** @param {number} speed */
  #setSpeed(speed) {
    this.audio.defaultPlaybackRate = speed;
    this.audio.playbackRate = speed;
  }
}

/** @param {HTMLAudioElement} audio */
function explainError(audio) {
  if (audio.error?.code === MediaError.MEDIA_ERR_NETWORK) {
    return `The connection to the episode was lost. Press Play to go on from ${clock(audio.currentTime)}.`;
  }
  if (!isOnline()) return "Episodes are not kept on this device. Press Play again when the network is back.";
  return "The episode cannot be played. Check the connection, or open its file.";
}

/**
 * The episode's item takes the place of the open one, so that Back stays one step from the list.
 * @param {MouseEvent} event
 */
function returnToItem(event) {
  if (event.ctrlKey || event.metaKey || !(event.currentTarget instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  reporting(go(event.currentTarget.href, { replaces: shownPane() === "detail" }));
}

/** Makes each episode's own button say what pressing it will do. */
function labelButtons() {
  for (const button of all(".listen", pane("detail"))) {
    const file = one("audio", button.parentElement)?.dataset.file ?? "";
    const audio = player?.audio.dataset.file === file ? player.audio : null;
    const isPaused = audio?.paused ?? true;
    const isBegun = audio ? !audio.ended : Boolean(leftAt.get(file)?.seconds);
    const pausedLabel = isBegun ? "Resume" : "Play";
    if (audio || leftAt.has(file)) button.textContent = isPaused ? pausedLabel : "Pause";
    showState(button, isPaused);
  }
}

/**
 * @param {HTMLElement} button
 * @param {boolean} isPaused
 */
function showState(button, isPaused) {
  button.classList.toggle("i-play", isPaused);
  button.classList.toggle("i-pause", !isPaused);
}

/** @param {HTMLElement} fresh The server's present pane, whose files may start later than those of a stored pane. */
function takePlaces(fresh) {
  for (const media of all("[data-file]", pane("detail"))) {
    const source = one(`[data-file="${CSS.escape(media.dataset.file ?? "")}"]`, fresh)?.getAttribute("src");
    const isUntouched = media instanceof HTMLMediaElement && media.paused && media.readyState === 0;
    if (source && isUntouched) media.src = source;
  }
}

/** @param {Event} event */
function keepPlace({ target: media, type }) {
  if (!(media instanceof HTMLMediaElement)) return;
  const kept = Number(media.dataset.kept ?? -keepingInterval);
  if (type !== "timeupdate" || Math.abs(media.currentTime - kept) >= keepingInterval) sendPlace(media);
}

/** @param {HTMLMediaElement} media */
function sendPlace(media) {
  // Until the file has begun to load, its time is 0 wherever it was left.
  if (media.readyState === 0) return;
  const seconds = String(media.ended ? 0 : Math.floor(media.currentTime));
  if (seconds === media.dataset.kept) return;
  media.dataset.kept = seconds;
  reporting(post("/playback", new URLSearchParams({ file: media.dataset.file ?? "", seconds })));
}

/** @param {number} seconds */
function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  /** @param {number} count */
  const padded = (count) => String(count).padStart(2, "0");
  return hours > 0 ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}
