import { useMemo, type ReactNode } from "react";

const keywords = "and break continue do else elseif end export false for function if in local nil not or repeat return then true until while";

// The order matters: a comment or a string takes in whatever else it holds.
const tokens = new RegExp(
  [
    String.raw`(?<comment>--\[(?<a>=*)\[[^]*?\]\k<a>\]|--[^\n\r]*)`,
    String.raw`(?<string>\[(?<b>=*)\[[^]*?\]\k<b>\]|"(?:\\z\s*|\\[^]|[^"\\\n])*"|'(?:\\z\s*|\\[^]|[^'\\\n])*')`,
    // What an interpolated string holds can run, so it is never coloured as text.
    String.raw`(?<plain>\x60(?:\\[^]|[^\x60\\\n])*\x60)`,
    String.raw`(?<number>\b\d[\w.]*)`,
    String.raw`(?<keyword>\b(?:${keywords.replaceAll(" ", "|")})\b)`,
  ].join("|"),
  "g",
);
const kinds = ["comment", "string", "number", "keyword"];

// These could make the code read differently from how it runs.
const invisible = /([^\P{Cc}\t\n]|\p{Bidi_Control})/u;

// Colouring more than this would hold the window up.
const mostColoured = 60_000;

/** Luau with its syntax coloured. Long lines wrap, and characters that would not show are spelled out. */
export function Luau({ label, code }: { label: string; code: string }): ReactNode {
  const parts = useMemo(() => colour(code.replaceAll("\r\n", "\n")), [code]);
  return (
    <pre className="code luau" role="group" aria-label={label} tabIndex={0}>
      {parts}
    </pre>
  );
}

function colour(code: string): ReactNode[] {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const { 0: text, index, groups } of code.slice(0, mostColoured).matchAll(tokens)) {
    parts.push(
      spellOut(code.slice(done, index)),
      <span key={index} className={kinds.find((kind) => groups?.[kind] !== undefined)}>
        {spellOut(text)}
      </span>,
    );
    done = index + text.length;
  }
  return [...parts, spellOut(code.slice(done))];
}

function spellOut(text: string): ReactNode[] {
  return text
    .split(invisible)
    .map((piece, index) => (index % 2 === 0 ? piece : <mark key={index}>U+{piece.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}</mark>));
}
