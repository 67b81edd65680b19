import { FolderSync } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card, count, Dialog, Facts, Loaded, Notice, Row, Rows, VirtualList } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction, useOperation } from "../../hub/hooks";
import { CreatorSelect } from "./Creator";

export function SyncedFolders(): ReactNode {
  const desktop = useDesktop();
  const watches = useOperation("assets_watches", {}, { topics: ["assets.watches"] }).data?.watches ?? [];
  const unwatch = useAction("assets_unwatch", { done: "No longer watched" });
  const [dir, setDir] = useState<string>();
  const choose = (
    <Button small icon={FolderSync} onClick={() => void desktop.pickFolder("Sync a folder").then(setDir)}>
      Sync a folder
    </Button>
  );
  return (
    <Card title="Folder sync" description="Uploads only what is new or changed, and writes a lock file for git and a Luau module of ids." actions={choose}>
      {watches.length > 0 && (
        <Rows label="Watched folders">
          {watches.map((watch) => (
            <Row key={watch.dir} icon={FolderSync} title={watch.dir} detail={watch.problem?.cause}>
              {watch.last?.asking?.length ? (
                <Button small onClick={() => setDir(watch.dir)}>
                  Review {count(watch.last.asking.length, "new id")}
                </Button>
              ) : null}
              <Badge tone={watch.problem ? "warning" : watch.state === "syncing" ? "busy" : "good"}>{watch.state === "syncing" ? "Syncing" : "Watching"}</Badge>
              <Button small aria-label={`Stop watching ${watch.dir}`} onClick={() => unwatch.mutate({ dir: watch.dir })}>
                Stop
              </Button>
            </Row>
          ))}
        </Rows>
      )}
      {dir && <SyncDialog dir={dir} onClose={() => setDir(undefined)} />}
    </Card>
  );
}

const actionWords: Record<Hub.foldersync.File["action"], string> = { new: "New", update: "Update", unchanged: "Unchanged", refused: "Cannot be sent" };

function SyncDialog({ dir, onClose }: { dir: string; onClose: () => void }): ReactNode {
  const [creator, setCreator] = useState("");
  const [kind, id] = creator.split(":");
  const input = { dir, creatorUserId: kind === "user" ? id : undefined, creatorGroupId: kind === "group" ? id : undefined };
  const preview = useOperation("assets_sync", { ...input, dryRun: true }, { topics: [] });
  const sync = useAction("assets_sync", { done: ({ files, unchanged }) => `Synced: ${count(files?.length ?? 0, "file")} looked at, ${String(unchanged)} unchanged` });
  const watch = useAction("assets_watch", { done: "Watching the folder" });
  const disabled = !preview.isSuccess || preview.isFetching;
  const actions = (
    <>
      <Button busy={watch.isPending} disabled={disabled} onClick={() => watch.mutate(input, { onSuccess: onClose })}>
        Sync and keep watching
      </Button>
      <Button variant="primary" busy={sync.isPending} disabled={disabled} onClick={() => sync.mutate(input, { onSuccess: onClose })}>
        Sync once
      </Button>
    </>
  );
  const owner = <CreatorSelect value={creator || (preview.data?.creator ?? "")} unset="Choose a creator" onChange={setCreator} />;
  return (
    <Dialog wide title="Sync a folder" onClose={onClose} actions={actions}>
      <div className="stack">
        <Facts facts={[{ label: "Folder", value: dir }, { label: "Owner", value: owner }]} />
        <Loaded query={preview}>
          {({ files, unchanged, warnings }) => (
            <>
              {warnings?.map((warning) => <Notice key={warning} tone="warning" title={warning} />)}
              <p className="muted">
                {count(files?.length ?? 0, "file")} to look at, {unchanged} unchanged. An update changes every live game that uses the asset.
              </p>
              <VirtualList label="What would be sent" items={files ?? []} keyOf={({ path }) => path} maxHeight="40vh">
                {(file) => (
                  <Row title={file.path} detail={file.message}>
                    <Badge tone={file.action === "refused" ? "bad" : "info"}>{actionWords[file.action]}</Badge>
                  </Row>
                )}
              </VirtualList>
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
