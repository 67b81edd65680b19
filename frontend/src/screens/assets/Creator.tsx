import { useState, type ReactNode } from "react";

import { Button, Choices, Dialog, Select, TextField } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";

const another = "another";

export function creatorLabel({ creator, name }: Hub.opencloud.NamedCreator): string {
  return creator.startsWith("group:") ? `${name} (group)` : name;
}

interface CreatorSelectProps {
  /** Empty when the files have several, or none yet. */
  value: string;
  /** The words for an empty value. */
  unset: string;
  known?: Hub.opencloud.NamedCreator[];
  onChange: (creator: string) => void;
}

export function CreatorSelect({ value, unset, known = [], onChange }: CreatorSelectProps): ReactNode {
  const offered = useOperation("assets_creators", {}, { topics: ["key"] });
  const [adding, setAdding] = useState(false);
  const options = new Map<string, string>(value ? [[value, value]] : [["", unset]]);
  for (const named of [...(offered.data?.creators ?? []), ...known]) {
    options.set(named.creator, creatorLabel(named));
  }
  options.set(another, "Another user or group…");
  const added = (creator: string): void => {
    setAdding(false);
    void offered.refetch();
    onChange(creator);
  };
  return (
    <>
      <Select label="Creator" options={[...options]} value={value} onChange={(chosen) => (chosen === another ? setAdding(true) : onChange(chosen))} />
      {adding && <AddCreator onAdded={added} onClose={() => setAdding(false)} />}
    </>
  );
}

const kinds = [
  { value: "group", title: "A group", description: "Your role in it must allow uploads." },
  { value: "user", title: "A user", description: "The key must be theirs." },
];

function AddCreator({ onAdded, onClose }: { onAdded: (creator: string) => void; onClose: () => void }): ReactNode {
  const [text, setText] = useState("");
  const [kind, setKind] = useState("group");
  const add = useAction("assets_add_creator", { ownError: true });
  // A link says by itself which it is.
  const input = { text, kind: text.includes("/") ? undefined : (kind as "user" | "group") };
  const action = (
    <Button variant="primary" busy={add.isPending} onClick={() => add.mutate(input, { onSuccess: ({ creator }) => onAdded(creator) })}>
      Use this creator
    </Button>
  );
  return (
    <Dialog title="Upload for someone else" onClose={onClose} actions={action}>
      <div className="stack">
        <TextField label="Id, or link to their page" value={text} onChange={setText} error={add.error} />
        <Choices label="Kind of creator" choices={kinds} value={kind} onChange={setKind} />
      </div>
    </Dialog>
  );
}
