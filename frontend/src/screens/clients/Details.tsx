import { FolderOpen, Undo2 } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Dialog, Loaded, Notice, Row, Rows } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useOperation } from "../../hub/hooks";
import type { Changes, Client } from "./data";
import { OutcomeNotice } from "./OutcomeNotice";
import { ActionButton, FileChanges, Snippet, StateBadge } from "./parts";

interface Props {
  client: Client;
  changes: Changes;
}

/** A client's files, what registering would do to them, and the less usual changes. */
export function Details({ client, changes, onClose }: Props & { onClose: () => void }): ReactNode {
  const { pickFolder } = useDesktop();
  const { id, name, state } = client;
  const registerInProject = async (): Promise<void> => {
    const project = await pickFolder(`The project for ${client.projectFile ?? name}`);
    if (project) {
      changes.run("clients_add", { id, project });
    }
  };
  const actions = (
    <>
      {state === "needs_repair" && !client.original && <Button onClick={() => changes.run("clients_remove", { id })}>Remove instead</Button>}
      {client.undo && (
        <Button icon={Undo2} onClick={() => changes.run("clients_undo", { id })}>
          Undo last change
        </Button>
      )}
      {client.projectFile && (
        <Button icon={FolderOpen} onClick={() => void registerInProject()}>
          Register in a project…
        </Button>
      )}
    </>
  );
  return (
    <Dialog wide title={name} onClose={onClose} actions={actions}>
      <OutcomeNotice client={client} changes={changes} />
      <Files client={client} changes={changes} />
      {client.builtIn && <SetUps client={client} changes={changes} />}
      {state === "unreadable" && (
        <>
          <h3>The entry, to paste by hand</h3>
          <Snippet id={id} />
        </>
      )}
      {state !== "unreadable" && state !== "registered" && <Preview id={id} />}
    </Dialog>
  );
}

function Files({ client, changes }: Props): ReactNode {
  return (
    <Rows label="Files">
      {client.files?.map((file) => {
        const label = file.label ?? "Your settings";
        const detail = [file.path, file.reason, ...(file.warnings ?? [])].filter(Boolean).map((line) => <p key={line}>{line}</p>);
        return (
          <Row key={file.id} title={label} detail={detail}>
            <StateBadge state={file.state} />
            <ActionButton state={file.state} subject={label} input={{ id: client.id, file: file.id }} changes={changes} />
          </Row>
        );
      })}
    </Rows>
  );
}

function SetUps({ client, changes }: Props): ReactNode {
  const alone = (
    <Button small aria-label={`Use Sidecar alone in ${client.name}`} onClick={() => changes.run("clients_add", { id: client.id, alone: true })}>
      Use Sidecar alone
    </Button>
  );
  return (
    <Notice tone="warning" title="It also has Studio’s own entry" actions={alone}>
      You can keep that beside Sidecar, but approvals, pause and undo do not cover it. With Sidecar alone, agents still reach all of Studio’s tools.
    </Notice>
  );
}

function Preview({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useOperation("clients_add", { id, dryRun: true }, { topics: ["clients"] })}>
      {({ results }) =>
        results?.map((result) => (
          <div key={result.id} className="stack">
            <h3>What would change</h3>
            {result.problem && <Notice tone="bad" title={result.problem.cause}>{result.problem.fix}</Notice>}
            <FileChanges result={result} />
            {result.notes?.map((note) => (
              <p key={note} className="muted">
                {note}
              </p>
            ))}
          </div>
        ))
      }
    </Loaded>
  );
}
