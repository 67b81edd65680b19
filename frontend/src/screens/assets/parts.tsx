import { Copy, ExternalLink, File } from "lucide-react";
import type { ReactNode } from "react";

import { Badge, IconButton } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useOperation } from "../../hub/hooks";

export function fileName(path: string): string {
  return path.split(/[\\/]/).pop() ?? path;
}

export function Thumbnail({ path, hash }: Hub.assets.ThumbnailInput): ReactNode {
  const url = useOperation("assets_thumbnail", { path, hash }, { topics: [] }).data?.url;
  return <span className="tile thumbnail">{url ? <img src={url} alt="" /> : <File aria-hidden />}</span>;
}

/** A file dropped on this becomes an update of the asset. */
export function DropTarget({ assetId, children }: { assetId?: string; children: ReactNode }): ReactNode {
  return <div data-asset-id={assetId}>{children}</div>;
}

export function Moderation({ asset }: { asset: Hub.opencloud.Asset }): ReactNode {
  if (asset.state === "Archived") {
    return <Badge tone="neutral">Archived</Badge>;
  }
  const badges: Record<string, ReactNode> = {
    Approved: <Badge tone="good">Approved</Badge>,
    Rejected: <Badge tone="bad">Rejected</Badge>,
    Reviewing: <Badge tone="info">In review</Badge>,
  };
  return badges[asset.moderationState];
}

export function AssetLinks({ asset }: { asset: Hub.opencloud.Asset }): ReactNode {
  const desktop = useDesktop();
  const name = asset.displayName;
  return (
    <>
      <IconButton icon={Copy} label={`Copy the id of ${name}`} onClick={() => desktop.copyText(`rbxassetid://${asset.assetId}`, "Id copied")} />
      <IconButton icon={ExternalLink} label={`Open ${name} on Roblox`} onClick={() => desktop.openURL(`https://create.roblox.com/store/asset/${asset.assetId}`)} />
    </>
  );
}
