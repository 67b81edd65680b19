import { structuredPatch, type StructuredPatchHunk } from "diff";
import { useMemo, type ReactNode } from "react";

import { Code } from "./Code";

interface Line {
  number: number;
  text: string;
}

interface Pair {
  changed: boolean;
  before?: Line;
  after?: Line;
}

// Comparing two unrelated long texts takes quadratic time. Past this they are shown whole instead.
const compareMs = 300;

/** Two versions of a text side by side: the changed lines, and three around them. */
export function DiffView({ path, before, after }: { path: string; before: string; after: string }): ReactNode {
  const patch = useMemo(() => structuredPatch("", "", before, after, "", "", { context: 3, timeout: compareMs }), [before, after]);
  if (!patch) {
    return (
      <div className="stack">
        <p className="muted">Too much of {path} changes to compare it line by line. Here it is before, then after.</p>
        <Code label={`${path} before`} text={before} />
        <Code label={`${path} after`} text={after} />
      </div>
    );
  }
  return (
    <div className="diff" role="group" aria-label={`Changes to ${path}`} tabIndex={0}>
      <div className="diff-path">{path}</div>
      {patch.hunks.length === 0 && <p className="muted diff-same">Nothing changes.</p>}
      {patch.hunks.map((hunk) => (
        <div key={hunk.oldStart} className="diff-hunk">
          {pairUp(hunk).map((pair, index) => (
            <div key={index} className="diff-pair">
              <Side line={pair.before} as={pair.changed ? "del" : "span"} />
              <Side line={pair.after} as={pair.changed ? "ins" : "span"} />
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}

function Side({ line, as: Tag }: { line?: Line; as: "del" | "ins" | "span" }): ReactNode {
  if (!line) {
    return <span className="diff-side blank" />;
  }
  return (
    <Tag className="diff-side" data-line={line.number}>
      <code>{line.text}</code>
    </Tag>
  );
}

// pairUp puts each added line beside the removed line that it replaces.
function pairUp(hunk: StructuredPatchHunk): Pair[] {
  const pairs: Pair[] = [];
  let { oldStart: oldNumber, newStart: newNumber } = hunk;
  let nextUnmatched = 0;
  for (const line of hunk.lines) {
    const text = line.slice(1);
    if (line.startsWith("-")) {
      pairs.push({ changed: true, before: { number: oldNumber++, text } });
    } else if (line.startsWith("+")) {
      const pair = (pairs[nextUnmatched++] ??= { changed: true });
      pair.after = { number: newNumber++, text };
    } else if (line.startsWith(" ")) {
      nextUnmatched = pairs.push({ changed: false, before: { number: oldNumber++, text }, after: { number: newNumber++, text } });
    }
  }
  return pairs;
}
