import type { ReactNode } from "react";

/** A block of code or configuration. Long lines wrap, so that nothing hides off to the side. */
export function Code({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <pre className="code" role="group" aria-label={label} tabIndex={0}>
      {text}
    </pre>
  );
}
