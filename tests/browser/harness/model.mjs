// A stand-in for the model. It sorts the day's lines into the entry's parts, and keeps each "Note:" line.

import { readFileSync } from "node:fs";

const numbered = [...readFileSync(0, "utf8").matchAll(/^(\d+): (- (\[.\] )?(.*))$/gm)];
if (numbered.some(([line]) => line.includes("power cut"))) {
  console.log("Rate limit reached");
} else {
  const claims = numbered.map(([, line, , box, quote]) => ({ box, lines: [Number(line)], quote }));
  const summary = claims.flatMap(({ box, lines, quote }) => {
    if (/^(Note|\[)/.test(quote)) return [];
    const decided = quote.startsWith("Decided: ") ? "decided" : "worked_on";
    const part = box === "[ ] " ? "unfinished" : decided;
    return [{ part, lines, quote, text: quote.replace("Decided: ", "") }];
  });
  const notes = claims.flatMap(({ lines, quote }) => {
    const [, section, topic = "", text] = quote.match(/^Note \((\S+)(?: (\S+))?\): (.*)/) ?? [];
    return text ? [{ action: "add", ids: [], lines, quote: text, section, topic, text }] : [];
  });
  console.log(JSON.stringify({ summary, notes }));
}
