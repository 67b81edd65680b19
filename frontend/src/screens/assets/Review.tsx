import { useState, type ReactNode } from "react";

import { Button, Card, count, Notice, Select, Switch, VirtualList } from "../../components";
import { useAction } from "../../hub/hooks";
import { creatorLabel, CreatorSelect } from "./Creator";
import { fileName } from "./parts";
import { asNew, ReviewRow, withType, type Edit } from "./ReviewRow";

type Item = Hub.assets.Item;

interface ReviewProps {
  /** Absent while the files are checked again, which keeps the person's edits. */
  review?: Hub.assets.Review;
  onCreator: (creator: string) => void;
  onSent: (batchId: string) => void;
  onCancel: () => void;
}

export function Review({ review, onCreator, onSent, onCancel }: ReviewProps): ReactNode {
  const [edits, setEdits] = useState<Record<string, Edit>>({});
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const [paying, setPaying] = useState(0);
  const send = useAction("assets_send");
  if (!review) {
    return null;
  }

  const keyOf = ({ choice }: Item): string => choice.path + choice.hash;
  const items = (review.items ?? [])
    .filter((item) => !edits[keyOf(item)]?.removed)
    .map((item) => ({ ...item, choice: { ...item.choice, ...edits[keyOf(item)]?.choice } }));
  const sendable = items.filter((item) => !item.problem);
  const chosen = items.filter((item) => selected.has(keyOf(item)));
  const edit = (targets: Item[], change: (item: Item) => Edit): void => {
    const changed = targets.map((item): [string, Edit] => {
      const { removed, choice } = change(item);
      return [keyOf(item), { removed, choice: { ...edits[keyOf(item)]?.choice, ...choice } }];
    });
    setEdits({ ...edits, ...Object.fromEntries(changed) });
  };
  const select = (targets: Item[], on: boolean): void => {
    const keys = new Set(targets.map(keyOf));
    setSelected(new Set(on ? [...selected, ...keys] : [...selected].filter((key) => !keys.has(key))));
  };

  const priceOf = (item: Item): number => (item.choice.action === "new" ? (item.price ?? 0) : 0);
  const price = sendable.reduce((sum, item) => sum + priceOf(item), 0);
  const updates = sendable.filter(({ choice }) => choice.action === "update").length;
  const creators = [...new Set(sendable.map(({ choice }) => choice.creator))];
  const named = review.creators?.find(({ creator }) => creator === creators[0]);
  const sendAll = (): void => {
    const choices = sendable.map((item) => ({ ...item.choice, expectedPrice: priceOf(item) }));
    send.mutate({ choices }, { onSuccess: ({ batchId }) => onSent(batchId) });
  };

  return (
    <Card title={`Review ${count(items.length, "file")}`} description={<Skipped files={review.skipped ?? []} />}>
      <div className="stack">
        <div className="cluster review-tools">
          <label className="cluster">
            <input type="checkbox" checked={items.length > 0 && chosen.length === items.length} onChange={(event) => select(items, event.target.checked)} />
            {chosen.length > 0 ? `${String(chosen.length)} selected` : "Select all"}
          </label>
          {chosen.length > 0 && <BulkChanges chosen={chosen} onEdit={(change) => edit(chosen, change)} />}
        </div>
        <VirtualList label="Files to upload" items={items} keyOf={keyOf} rowHeight={76} maxHeight="42vh">
          {(item) => (
            <ReviewRow item={item} selected={selected.has(keyOf(item))} onSelect={(on) => select([item], on)} onEdit={(change) => edit([item], () => change)} />
          )}
        </VirtualList>
        {updates > 0 && <Notice tone="warning" title={`${count(updates, "update")} will change every live game that uses the asset.`} />}
        {price > 0 && <Switch label={`Pay ${price.toLocaleString("en")} Robux`} checked={paying === price} onChange={(on) => setPaying(on ? price : 0)} />}
        <div className="cluster">
          <span className="muted">{review.chooseCreator ? "Who will own these? This folder remembers it." : "Owner"}</span>
          <CreatorSelect value={creators.length === 1 ? (creators[0] ?? "") : ""} unset="Each folder’s own" known={review.creators ?? []} onChange={onCreator} />
        </div>
        <div className="cluster end">
          <Button onClick={onCancel}>Cancel</Button>
          <Button variant="primary" busy={send.isPending} disabled={sendable.length === 0 || (price > 0 && paying !== price)} onClick={sendAll}>
            Send {count(sendable.length, "file")}
            {creators.length > 1 ? ` for ${count(creators.length, "creator")}` : named && ` as ${creatorLabel(named)}`}
          </Button>
        </div>
      </div>
    </Card>
  );
}

function Skipped({ files }: { files: Hub.assetfile.Skipped[] }): ReactNode {
  const named = files.slice(0, 3).map(({ path, reason }) => `Skipped ${fileName(path)}. ${reason}`);
  return [...named, files.length > 3 ? `And ${String(files.length - 3)} more.` : ""].join(" ").trim();
}

function BulkChanges({ chosen, onEdit }: { chosen: Item[]; onEdit: (change: (item: Item) => Edit) => void }): ReactNode {
  const shared = chosen[0]?.types?.filter((type) => chosen.every(({ types }) => types?.includes(type))) ?? [];
  const options = shared.map((type): [string, string] => [type, type]);
  return (
    <>
      {shared.length > 1 && (
        <Select label="Type of the selected files" options={[["", "Set type…"], ...options]} value="" onChange={(type) => onEdit((item) => withType(item, type))} />
      )}
      <Button small onClick={() => onEdit(() => asNew)}>
        Upload as new
      </Button>
      <Button small onClick={() => onEdit(() => ({ removed: true }))}>
        Leave out
      </Button>
    </>
  );
}
