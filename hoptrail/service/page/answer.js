import { byId, counted, element } from "./dom.js";
import { jumpTo } from "./trail.js";

export function showStatus(text, working = true) {
  byId("answer").className = "card";
  byId("answer").replaceChildren(status(text, working));
}

export function showAnswer(answer) {
  const seconds = Object.values(answer.timings_ms).reduce((sum, milliseconds) => sum + milliseconds) / 1000;
  const parts = [
    element("p", { className: "headline", dir: "auto" }, answer.answer ?? "No answer"),
    answer.answer === null ? element("p", { className: "quiet" }, "The corpus does not seem to say.") : confidence(answer),
    answer.explanation === null ? status("Explaining…", true) : explanation(answer),
    ...answer.conflicts.map(conflict),
    facts(answer.steps.map((step) => [step.question, step.answer])),
    facts(answer.values.map((value) => [`${value.subject}, ${value.attribute}`, value.text])),
    element("p", { className: "quiet" }, `${counted(answer.hops, "hop")} · ${seconds.toFixed(1)} s`),
  ];
  byId("answer").className = answer.answer === null ? "card withheld" : "card answered";
  byId("answer").replaceChildren(...parts.filter(Boolean));
}

/** For work that has ended early. An answer that has come stays. */
export function showEnded(text) {
  byId("answer").querySelector(".working")?.replaceWith(status(text, false));
}

const status = (text, working) => element("p", { className: working ? "quiet working" : "quiet" }, text);

function confidence({ confidence: value }) {
  if (value === null) return null;
  const meter = element("meter", { value, low: 0.5, high: 0.5, optimum: 1, ariaLabel: "Confidence" });
  const advice = value < 0.5 ? ": check the sources" : "";
  return element("p", { className: "confidence quiet" }, meter, `${Math.round(100 * value)}% confident${advice}`);
}

function explanation({ explanation: text, evidence }) {
  const pieces = text.split(/ ?\[(\d+)\]/).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const cited = evidence[piece - 1];
    if (!cited) return ` [${piece}]`;
    const onclick = (event) => (event.preventDefault(), jumpTo(piece));
    const link = { className: "number", href: `#evidence-${piece}`, ariaLabel: `Source ${piece}`, title: cited.text, onclick };
    return element("span", { className: "citation" }, "\u00a0", element("a", link, piece));
  });
  return element("p", { className: "explanation", dir: "auto" }, ...pieces);
}

function conflict({ answer, evidence }) {
  const places = new Set(evidence.map(({ source, title }) => source ?? title));
  return element("p", { className: "conflict", dir: "auto" }, `${[...places].join(", ")} says otherwise: `, element("strong", {}, answer));
}

function facts(pairs) {
  return pairs.length && element("dl", {}, ...pairs.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
}
