import { useEffect, useState, type ReactNode } from "react";

import { Badge, Button, Card, Confirm, count, Loaded, moment, Row, Select, VirtualList, type Tone } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction, useOperation } from "../../hub/hooks";
import { AssetLinks, DropTarget, Moderation, Thumbnail } from "./parts";

type Upload = Hub.queue.Row;
type Offer = Hub.assets.RetryInput["offer"];

const statuses: Record<NonNullable<Upload["verdict"]> | Upload["state"], { tone: Tone; word: string }> = {
  queued: { tone: "neutral", word: "Waiting" },
  sending: { tone: "busy", word: "Sending" },
  processing: { tone: "busy", word: "Processing" },
  held: { tone: "warning", word: "Held" },
  done: { tone: "neutral", word: "Done" },
  created: { tone: "good", word: "Created" },
  updated: { tone: "good", word: "Updated" },
  deduplicated: { tone: "info", word: "Already there" },
  indeterminate: { tone: "warning", word: "Unknown" },
  failed: { tone: "bad", word: "Failed" },
};

/** Those with a risk are confirmed first. */
const offers: Record<Offer, { words: string; risk?: string }> = {
  resume: { words: "Go on" },
  currentKey: { words: "Use the current key" },
  again: { words: "Try again" },
  asNew: { words: "Upload as new" },
  neutralName: { words: "Use a neutral name" },
  resend: { words: "Send again", risk: "The asset may exist already, and most can never be deleted. Look in the Creator Dashboard first." },
  overwrite: { words: "Overwrite", risk: "Someone else has revised this asset. Their version will be replaced in every live game." },
};

export function Batches(): ReactNode {
  const batches = useOperation("assets_batches", {}, { topics: ["assets.batch"] }).data?.batches ?? [];
  const [chosenId, choose] = useState<string>();
  const batchId = chosenId ?? batches[0]?.batchId;
  if (!batchId) {
    return null;
  }
  const options = batches.map((batch): [string, string] => [batch.batchId, `${moment(batch.time)}, ${count(batch.counts.total, "file")}`]);
  return (
    <Card title="Uploads" actions={batches.length > 1 && <Select label="Batch" options={options} value={batchId} onChange={choose} />}>
      <Batch batchId={batchId} />
    </Card>
  );
}

function Batch({ batchId }: { batchId: string }): ReactNode {
  const desktop = useDesktop();
  const batch = useOperation("assets_batch", { batchId }, { topics: ["assets.row", "assets.batch"] });
  const cancel = useAction("assets_cancel", { done: "Files that had not left are cancelled" });
  const exporting = useAction("assets_export");
  const save = (format: "csv" | "luau"): void =>
    exporting.mutate({ batchId, format }, { onSuccess: ({ fileName, text }) => desktop.saveText("Save the ids", fileName, text) });
  return (
    <Loaded query={batch}>
      {({ counts, rows = [] }) => (
        <div className="stack">
          <div className="cluster">
            {counts.active > 0 && <progress aria-label="Files done" max={counts.total} value={counts.total - counts.active - counts.held} />}
            <span className="grow muted" role="status">
              {summary(counts)}
            </span>
            {counts.held > 1 && <OfferButton batchId={batchId} offer="resume" />}
            {counts.active + counts.held > 0 && (
              <Button small onClick={() => cancel.mutate({ batchId })}>
                Cancel the rest
              </Button>
            )}
            <Button small onClick={() => save("csv")}>
              Export CSV
            </Button>
            <Button small onClick={() => save("luau")}>
              Export Luau
            </Button>
          </div>
          <VirtualList label="Uploads" items={rows} keyOf={({ rowId }) => rowId} maxHeight="42vh">
            {(upload) => <UploadRow upload={upload} />}
          </VirtualList>
        </div>
      )}
    </Loaded>
  );
}

function summary(counts: Hub.queue.Counts): string {
  const { active, held, created, updated, deduplicated, indeterminate, failed } = counts;
  return Object.entries({ "to go": active, held, created, updated, "already there": deduplicated, unknown: indeterminate, failed })
    .filter(([, amount]) => amount > 0)
    .map(([words, amount]) => `${String(amount)} ${words}`)
    .join(", ");
}

function UploadRow({ upload }: { upload: Upload }): ReactNode {
  const { asset, batchId, rowId, state, verdict, waitUntil } = upload;
  const status = statuses[state === "done" && verdict ? verdict : state];
  const detail = waitUntil && state !== "done" ? <Countdown until={waitUntil} /> : upload.message;
  return (
    <DropTarget assetId={asset?.assetId}>
      <Row leading={<Thumbnail hash={upload.hash} />} title={upload.name} detail={detail}>
        {upload.offers?.map((offer) => <OfferButton key={offer} batchId={batchId} rowIds={[rowId]} offer={offer} />)}
        <Badge tone={status.tone}>{status.word}</Badge>
        {asset && <Moderation asset={asset} />}
        {asset && <AssetLinks asset={asset} />}
      </Row>
    </DropTarget>
  );
}

function Countdown({ until }: { until: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return `Waiting for Roblox’s rate limit: ${String(Math.max(Math.ceil((Date.parse(until) - now) / 1000), 0))} s`;
}

function OfferButton(input: Hub.assets.RetryInput): ReactNode {
  const { words, risk } = offers[input.offer];
  const retry = useAction("assets_retry");
  const [confirming, setConfirming] = useState(false);
  return (
    <>
      <Button small busy={retry.isPending} onClick={() => (risk ? setConfirming(true) : retry.mutate(input))}>
        {words}
      </Button>
      {confirming && (
        <Confirm danger title={`${words}?`} action={`${words} anyway`} onConfirm={() => retry.mutate(input)} onClose={() => setConfirming(false)}>
          {risk}
        </Confirm>
      )}
    </>
  );
}
