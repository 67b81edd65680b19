import { Archive, ArchiveRestore, History, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Button, Card, Confirm, count, Dialog, Empty, IconButton, Loaded, moment, Row, Rows, TextField, VirtualList } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";
import { AssetLinks, DropTarget, Moderation, Thumbnail } from "./parts";

type Asset = Hub.library.Record;

export function Library(): ReactNode {
  const [query, setQuery] = useState("");
  const [earlierOffsets, setEarlierOffsets] = useState<number[]>([]);
  const found = useOperation("roblox_find_uploads", { query, offset: earlierOffsets.at(-1) }, { topics: ["assets.library"], keepPrevious: true });
  if (query === "" && found.data?.total === 0) {
    return null;
  }
  const search = (text: string): void => {
    setQuery(text);
    setEarlierOffsets([]);
  };
  return (
    <Card title="Library" description="Everything uploaded from this computer. Drop a file on a row to update that asset.">
      <TextField type="search" label="Search by name, file or id" value={query} onChange={search} />
      <Loaded query={found}>
        {({ assets, total, nextOffset }) =>
          assets?.length ? (
            <div className="stack">
              <VirtualList label="Library" items={assets} keyOf={({ assetId }) => assetId}>
                {(asset) => <AssetRow asset={asset} />}
              </VirtualList>
              <div className="cluster">
                <span className="grow muted">{count(total, "asset")}</span>
                {earlierOffsets.length > 0 && (
                  <Button small onClick={() => setEarlierOffsets(earlierOffsets.slice(0, -1))}>
                    Newer
                  </Button>
                )}
                {nextOffset !== undefined && (
                  <Button small onClick={() => setEarlierOffsets([...earlierOffsets, nextOffset])}>
                    Older
                  </Button>
                )}
              </div>
            </div>
          ) : (
            <Empty icon={SearchX} title="Nothing matches" />
          )
        }
      </Loaded>
    </Card>
  );
}

function AssetRow({ asset }: { asset: Asset }): ReactNode {
  const { assetId, displayName: name } = asset;
  const [open, setOpen] = useState<"versions" | "archive">();
  const archived = asset.state === "Archived";
  const archive = useAction("roblox_archive_asset", { done: (_, { restore }) => `${name} ${restore ? "restored" : "archived"}` });
  const close = (): void => setOpen(undefined);
  return (
    <DropTarget assetId={assetId}>
      <Row leading={<Thumbnail hash={asset.hash} />} title={name} detail={`${asset.assetType} ${assetId} · ${moment(asset.uploaded)}`}>
        <Moderation asset={asset} />
        <AssetLinks asset={asset} />
        <IconButton icon={History} label={`Versions of ${name}`} onClick={() => setOpen("versions")} />
        {archived ? (
          <IconButton icon={ArchiveRestore} label={`Restore ${name}`} onClick={() => archive.mutate({ assetId, restore: true })} />
        ) : (
          <IconButton icon={Archive} label={`Archive ${name}`} onClick={() => setOpen("archive")} />
        )}
        {open === "versions" && <Versions asset={asset} onClose={close} />}
        {open === "archive" && (
          <Confirm danger title={`Archive ${name}?`} action="Archive it" onConfirm={() => archive.mutate({ assetId })} onClose={close}>
            It stops working in every game that uses it, until you restore it. Roblox archives only some types.
          </Confirm>
        )}
      </Row>
    </DropTarget>
  );
}

function Versions({ asset: { assetId, displayName }, onClose }: { asset: Asset; onClose: () => void }): ReactNode {
  const [pageToken, setPageToken] = useState<string>();
  const listed = useOperation("roblox_list_asset_versions", { assetId, pageToken }, { topics: ["assets.library"] });
  const rollBack = useAction("roblox_rollback_asset", { done: (_, { version }) => `Rolled back to version ${version}` });
  const next = listed.data?.nextPageToken;
  return (
    <Dialog title={`Versions of ${displayName}`} onClose={onClose} actions={next && <Button onClick={() => setPageToken(next)}>Older versions</Button>}>
      <p className="muted">Rolling back adds a version with the old content, and changes every live game that uses the asset.</p>
      <Loaded query={listed}>
        {({ versions }) => (
          <Rows label="Versions">
            {versions?.map(({ version, moderationState }, index) => (
              <Row key={version} title={`Version ${version}`} detail={moderationState}>
                {index === 0 && !pageToken ? (
                  <span className="muted">Current</span>
                ) : (
                  <Button small busy={rollBack.isPending} onClick={() => rollBack.mutate({ assetId, version })}>
                    Roll back to {version}
                  </Button>
                )}
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </Dialog>
  );
}
