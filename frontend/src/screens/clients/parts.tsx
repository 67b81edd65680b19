import { Copy } from "lucide-react";
import type { ReactNode } from "react";

import { Badge, Button, Code, DiffView, Loaded, type Tone } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useOperation } from "../../hub/hooks";
import { usualAction, type Changes, type Result } from "./data";

const looks: Partial<Record<string, { tone: Tone; words: string }>> = {
  not_installed: { tone: "neutral", words: "Not installed" },
  not_registered: { tone: "neutral", words: "Not registered" },
  registered: { tone: "good", words: "Registered" },
  needs_repair: { tone: "warning", words: "Needs repair" },
  unreadable: { tone: "bad", words: "Unreadable" },
};

export function StateBadge({ state }: { state: string }): ReactNode {
  const { tone, words } = looks[state] ?? { tone: "neutral", words: state };
  return <Badge tone={tone}>{words}</Badge>;
}

interface ActionProps {
  state: string;
  /** What the button acts on, for screen readers. */
  subject: string;
  input: Hub.clients.Request;
  changes: Changes;
}

export function ActionButton({ state, subject, input, changes }: ActionProps): ReactNode {
  const action = usualAction(state);
  if (!action) {
    return null;
  }
  return (
    <Button
      small
      variant={state === "not_registered" || state === "needs_repair" ? "primary" : "secondary"}
      aria-label={`${action.label} ${subject}`}
      busy={changes.isBusy(input.id)}
      // By the second click of a double click, Register has turned into Remove.
      onClick={(event) => event.detail <= 1 && changes.run(action.change, input)}
    >
      {action.label}
    </Button>
  );
}

/** The entries that a change touches, file by file. */
export function FileChanges({ result }: { result: Result }): ReactNode {
  return result.files?.map((file, index) => (
    <div key={index} className="stack">
      <DiffView path={file.path} before={file.before} after={file.after} />
      {file.backup && <p className="muted">Backup: {file.backup}</p>}
    </div>
  ));
}

/** Our entry as one client spells it, or as most do. */
export function Snippet({ id }: { id?: string }): ReactNode {
  const { copyText } = useDesktop();
  return (
    <Loaded query={useOperation("clients_snippet", { id }, { topics: [] })}>
      {({ text }) => (
        <>
          <Code label="The entry" text={text.trim()} />
          <div className="cluster">
            <Button small icon={Copy} onClick={() => copyText(text)}>
              Copy entry
            </Button>
          </div>
        </>
      )}
    </Loaded>
  );
}
