import { FolderOpen, Images, Upload } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";

import { Button, Card, Empty, ErrorNotice, Loading, Page } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction } from "../../hub/hooks";
import { useFileDrop } from "../../shell/FileDrop";
import { useNavigation, type Screen } from "../../shell/screen";
import { Batches } from "./Batch";
import { KeyCard, useKey } from "./Key";
import { Library } from "./Library";
import { Review } from "./Review";
import { SyncedFolders } from "./Sync";
import "./assets.css";

export const assets: Screen = {
  id: "assets",
  title: "Assets",
  icon: Images,
  Component: Assets,
  SettingsCard: KeyCard,
  dropLabel: "Drop to upload",
};

function Assets(): ReactNode {
  const desktop = useDesktop();
  const key = useKey();
  const review = useAction("assets_review", { ownError: true });
  const [sentBatchId, setSentBatchId] = useState<string>();
  const asked = review.variables;

  // Files that come while a review is open join it.
  const add = (paths: string[], assetId?: string): void => {
    if (assetId && paths.length === 1) {
      review.mutate({ paths, assetId });
    } else if (paths.length > 0) {
      const earlier = asked?.assetId || review.isError ? [] : (asked?.paths ?? []);
      review.mutate({ paths: [...new Set([...earlier, ...paths])], creator: asked?.creator });
    }
  };
  useFileDrop(({ paths, target }) => add(paths, target?.closest<HTMLElement>("[data-asset-id]")?.dataset.assetId));

  const pickFiles = (): void => void desktop.pickFiles("Upload files").then(add);
  const { request, goTo } = useNavigation();
  const pickForTray = useEffectEvent(() => {
    goTo("assets");
    pickFiles();
  });
  useEffect(() => {
    if (request === "pick") {
      pickForTray();
    }
  }, [request]);

  const pickers = (
    <>
      <Button icon={FolderOpen} onClick={() => void desktop.pickFolder("Upload a folder").then((folder) => add(folder ? [folder] : []))}>
        Choose folder
      </Button>
      <Button variant="primary" icon={Upload} onClick={pickFiles}>
        Choose files
      </Button>
    </>
  );
  const sent = (batchId: string): void => {
    setSentBatchId(batchId);
    review.reset();
  };

  return (
    <Page title="Assets" description="Upload to Roblox, and get ids." actions={!review.isIdle && pickers}>
      {key.data?.ready === false && <KeyCard onSaved={() => asked && review.mutate(asked)} />}
      {review.isIdle && (
        <section className="drop-zone" aria-label="Add files">
          <Empty icon={Upload} title="Drop files or folders anywhere on this window" actions={pickers}>
            Pictures, models, animations, audio and video. You see what will happen before anything is sent.
          </Empty>
        </section>
      )}
      {review.isPending && (
        <Card title="Checking the files">
          <Loading />
        </Card>
      )}
      {review.isError && <ErrorNotice error={review.error} />}
      {asked && <Review review={review.data} onCreator={(creator) => review.mutate({ ...asked, creator })} onSent={sent} onCancel={review.reset} />}
      <Batches key={sentBatchId} />
      <Library />
      <SyncedFolders />
    </Page>
  );
}
