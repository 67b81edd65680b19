import type { UseQueryResult } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card, Confirm, Facts, Loaded, Notice, TextField } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction, useOperation } from "../../hub/hooks";

export function useKey(): UseQueryResult<Hub.apikey.Status> {
  return useOperation("key_status", {}, { topics: ["key"] });
}

export function KeyCard({ onSaved }: { onSaved?: () => void }): ReactNode {
  return (
    <Card title="Open Cloud key" description="Uploads need one. It is kept in this computer’s keychain, and goes only to Roblox.">
      <Loaded query={useKey()}>
        {(status) => (
          <div className="stack">
            {status.problems
              ?.filter(({ code }) => code !== "no_key")
              .map((problem) => (
                <Notice key={problem.code} tone="warning" title={problem.cause}>
                  {problem.fix}
                </Notice>
              ))}
            {status.source === "none" ? <Guide /> : <StoredKey status={status} />}
            <KeyField replaces={status.source !== "none"} onSaved={onSaved} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function Guide(): ReactNode {
  const desktop = useDesktop();
  return (
    <ol className="key-guide">
      <li>
        <Button small icon={ExternalLink} onClick={() => desktop.openURL("https://create.roblox.com/dashboard/credentials")}>
          Open the Creator Dashboard
        </Button>{" "}
        and create an API key.
      </li>
      <li>
        Under its permissions, add <strong>assets</strong> with <strong>read</strong> and <strong>write</strong>.
      </li>
      <li>To upload for a group, your role in it must be allowed to create and configure development items.</li>
    </ol>
  );
}

function StoredKey({ status }: { status: Hub.apikey.Status }): ReactNode {
  const remove = useAction("key_remove", { done: "Key removed" });
  const [confirming, setConfirming] = useState(false);
  const facts = [
    { label: "Name", value: status.name },
    { label: "Owner", value: status.owner?.name },
    { label: "Allows", value: status.scopes?.join(", ") },
    { label: "Expires", value: status.name && (status.expires ? new Date(status.expires).toLocaleDateString() : "After 60 days unused") },
  ];
  return (
    <>
      <div className="cluster">
        <Badge tone={status.ready ? "good" : "warning"}>{status.ready ? "Ready to upload" : "Cannot upload"}</Badge>
        <span className="grow" />
        <Button small onClick={() => setConfirming(true)}>
          Remove key
        </Button>
      </div>
      <Facts facts={facts.filter(({ value }) => value)} />
      {confirming && (
        <Confirm danger title="Remove the key?" action="Remove it" onConfirm={() => remove.mutate({})} onClose={() => setConfirming(false)}>
          Uploads that are waiting will be held. Roblox shows a key only once, so you may have to make a new one.
        </Confirm>
      )}
    </>
  );
}

function KeyField({ replaces, onSaved }: { replaces: boolean; onSaved?: () => void }): ReactNode {
  const [text, setText] = useState("");
  const save = useAction("key_set", { done: "Key saved", ownError: true });
  const submit = async (): Promise<void> => {
    await save.mutateAsync({ key: text });
    setText("");
    onSaved?.();
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // The field shows a refusal.
        submit().catch(() => undefined);
      }}
    >
      <TextField type="password" label={replaces ? "Paste another key" : "Paste the key"} value={text} onChange={setText} error={save.error}>
        <Button type="submit" variant={replaces ? "secondary" : "primary"} busy={save.isPending} disabled={text.trim() === ""}>
          Save key
        </Button>
      </TextField>
    </form>
  );
}
