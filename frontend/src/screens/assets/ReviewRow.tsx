import { Link, X } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Choices, Dialog, IconButton, Row, Select, TextField, type Tone } from "../../components";
import { useAction } from "../../hub/hooks";
import { fileName, Thumbnail } from "./parts";

/** What the person has changed about one file of a review. */
export interface Edit {
  removed?: boolean;
  choice?: Partial<Hub.assets.Choice>;
}

export const asNew: Edit = { choice: { action: "new", assetId: undefined, revision: undefined } };

/** An asset cannot change its type, so another type is another asset. */
export function withType({ choice }: Hub.assets.Item, assetType: string): Edit {
  return choice.assetType === assetType ? {} : { choice: { ...asNew.choice, assetType } };
}

const actions: Record<Hub.assets.Choice["action"], { tone: Tone; word: string }> = {
  new: { tone: "info", word: "New" },
  update: { tone: "warning", word: "Update" },
  unchanged: { tone: "neutral", word: "Unchanged" },
  link: { tone: "neutral", word: "Link" },
};

interface ReviewRowProps {
  item: Hub.assets.Item;
  selected: boolean;
  onSelect: (selected: boolean) => void;
  onEdit: (edit: Edit) => void;
}

export function ReviewRow({ item, selected, onSelect, onEdit }: ReviewRowProps): ReactNode {
  const { choice, problem, types = [] } = item;
  const file = fileName(choice.path);
  const [linking, setLinking] = useState(false);
  const leading = (
    <>
      <input type="checkbox" aria-label={`Select ${file}`} checked={selected} onChange={(event) => onSelect(event.target.checked)} />
      <Thumbnail path={choice.path} hash={choice.hash} />
    </>
  );
  const leaveOut = <IconButton icon={X} label={`Leave out ${file}`} onClick={() => onEdit({ removed: true })} />;
  if (problem) {
    return (
      <Row leading={leading} title={file} detail={`${problem.cause} ${problem.fix ?? ""}`}>
        <Badge tone="bad">Cannot be sent</Badge>
        {leaveOut}
      </Row>
    );
  }
  const name = (
    <input className="input" aria-label={`Name of ${file}`} maxLength={50} value={choice.name} onChange={(event) => onEdit({ choice: { name: event.target.value } })} />
  );
  const size = item.width && `${String(item.width)}×${String(item.height)}`;
  const detail = [file, size, choice.assetId && `asset ${choice.assetId}`, item.note, ...(item.warnings ?? [])];
  return (
    <Row leading={leading} title={choice.action === "new" ? name : choice.name} detail={detail.filter(Boolean).join(" · ")}>
      {types.length > 1 ? (
        <Select label={`Type of ${file}`} options={types.map((type) => [type, type])} value={choice.assetType} onChange={(type) => onEdit(withType(item, type))} />
      ) : (
        <span className="muted">{choice.assetType}</span>
      )}
      <Badge tone={actions[choice.action].tone}>{actions[choice.action].word}</Badge>
      <IconButton icon={Link} label={`Link ${file} to an asset`} onClick={() => setLinking(true)} />
      {leaveOut}
      {linking && <LinkDialog file={file} onLinked={onEdit} onClose={() => setLinking(false)} />}
    </Row>
  );
}

const ways = [
  { value: "link", title: "It is this asset", description: "Nothing is sent. A later change to the file updates it." },
  { value: "update", title: "Replace its content", description: "Every live game that uses the asset changes." },
];

function LinkDialog({ file, onLinked, onClose }: { file: string; onLinked: (edit: Edit) => void; onClose: () => void }): ReactNode {
  const [text, setText] = useState("");
  const [way, setWay] = useState("link");
  const lookUp = useAction("roblox_get_asset", { ownError: true });
  const found = ({ asset }: Hub.assets.AssetResult): void => {
    const { assetId, assetType, displayName: name, revisionId: revision } = asset;
    onLinked({ choice: { action: way as "link" | "update", assetId, assetType, name, revision } });
    onClose();
  };
  const action = (
    <Button variant="primary" busy={lookUp.isPending} onClick={() => lookUp.mutate({ assetId: text }, { onSuccess: found })}>
      Link
    </Button>
  );
  return (
    <Dialog title={`Link ${file} to an asset`} onClose={onClose} actions={action}>
      <div className="stack">
        <TextField label="The asset’s id or link" value={text} onChange={setText} error={lookUp.error} />
        <Choices label="What the link does" choices={ways} value={way} onChange={setWay} />
      </div>
    </Dialog>
  );
}
