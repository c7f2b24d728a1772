import { byId, element } from "./dom.js";

const FROM_QUESTION = { title: "named in the question", dense: "close in meaning", reader: "from a partial answer" };
const FROM_PASSAGE = { link: "linked from", mention: "mentioned in", backlink: "refers back to" };
const SVG = "http://www.w3.org/2000/svg";

let drawn = [];

export function startTrail(question) {
  byId("start").textContent = question;
  byId("others").hidden = true;
  showChain([]);
}

/** A later round may prefer another chain, so only the hops that both share stay in place. */
export function showChain(chain) {
  const same = (hop, at) => hop.passage_id === drawn[at]?.passage_id && hop.bridge === drawn[at].bridge;
  const changed = chain.findIndex((hop, at) => !same(hop, at));
  const kept = changed < 0 ? chain.length : changed;
  for (const list of [byId("hops"), byId("edges")]) [...list.children].slice(kept).forEach((old) => old.remove());
  chain.slice(kept).forEach((hop, later) => {
    const edge = document.createElementNS(SVG, "path");
    edge.setAttribute("pathLength", 1);
    const node = hopNode(hop, chain);
    for (const part of [edge, node]) part.style.setProperty("--turn", later);
    byId("edges").append(edge);
    byId("hops").append(node);
  });
  drawn = chain;
  layEdges();
}

export function showEvidence(answer) {
  byId("start").textContent = answer.read_as ?? answer.question;
  showChain(answer.chain);
  const numbered = answer.evidence.map((item, at) => ({ ...item, number: at + 1 }));
  answer.chain.forEach((hop, at) => {
    const node = byId("hops").children[at];
    const own = numbered.filter((item) => item.passage_id === hop.passage_id);
    const names = [answer.answer, ...answer.chain.filter((next) => next.follows === at).map((next) => next.bridge)];
    node.querySelector(".text").replaceChildren(...marked(hop.text, own, names.filter(Boolean)));
  });
  const others = answer.passages.filter((p) => !answer.chain.some((hop) => hop.passage_id === p.passage_id));
  byId("others").hidden = !others.length;
  byId("others").lastElementChild.replaceChildren(...others.map((p) => element("li", { className: "card" }, ...passage(p))));
}

export function jumpTo(number) {
  const sentence = byId(`evidence-${number}`);
  sentence.focus({ preventScroll: true });
  sentence.scrollIntoView({ block: "center" });
}

function passage({ title, text, source, section, page }) {
  const place = [source, section, page && `page ${page}`].filter(Boolean).join(" · ");
  return [
    element("h3", { dir: "auto" }, title || "Untitled"),
    element("p", { className: "text", dir: "auto" }, text),
    element("p", { className: "source quiet" }, place),
  ];
}

function hopNode(hop, chain) {
  const earlier = chain[hop.follows]?.title || `passage ${hop.follows + 1}`;
  const label = hop.bridge
    ? [element("b", { className: "bridge" }, hop.bridge), ` ${FROM_PASSAGE[hop.via] ?? "shared with"} ${earlier}`]
    : [FROM_QUESTION[hop.via] ?? "matches the question’s words"];
  const card = element("article", { className: "card" }, ...passage(hop));
  return element("li", {}, element("p", { className: "edge quiet" }, ...label), card);
}

/** The text with its evidence marked. The offsets count code points, where JavaScript's count halves of some. */
function marked(text, evidence, names) {
  const characters = [...text];
  const slice = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let done = 0;
  for (const { start, end, number } of evidence.toSorted((a, b) => a.start - b.start)) {
    const label = element("span", { className: "number" }, String(number));
    const mark = element("mark", { id: `evidence-${number}`, tabIndex: -1 }, label, ...stressed(slice(start, end), names));
    parts.push(slice(done, start), mark);
    done = end;
  }
  return [...parts, slice(done)];
}

function stressed(sentence, names) {
  if (!names.length) return [sentence];
  const literal = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  const pieces = sentence.split(new RegExp(`(?<![\\p{L}\\p{N}])(${literal})(?![\\p{L}\\p{N}])`, "u"));
  return pieces.map((piece, at) => (at % 2 ? element("b", {}, piece) : piece));
}

/** Each edge runs down the margin, and bows out where it passes a node. */
function layEdges() {
  const nodes = [byId("start"), ...byId("hops").querySelectorAll("article")];
  const top = byId("trail").getBoundingClientRect().top;
  const level = (place) => nodes[place].getBoundingClientRect().top - top + 24;
  drawn.forEach((hop, at) => {
    const from = hop.bridge ? hop.follows + 1 : 0;
    const [start, end, bow] = [level(from), level(at + 1), from === at ? 26 : 2];
    const path = `M26 ${start} Q${bow} ${start} ${bow} ${start + 24} V${end - 24} Q${bow} ${end} 26 ${end}`;
    byId("edges").children[at].setAttribute("d", path);
  });
}

new ResizeObserver(layEdges).observe(byId("trail"));
