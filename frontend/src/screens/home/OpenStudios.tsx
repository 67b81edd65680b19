import type { UseQueryResult } from "@tanstack/react-query";
import { Box, Copy, FileBox, Play } from "lucide-react";
import type { ReactNode } from "react";

import { Badge, Card, Empty, IconButton, Loaded, Row, Rows } from "../../components";
import type { Output } from "../../hub/call";
import { useDesktop } from "../../hub/desktop";

export function OpenStudios({ listing }: { listing: UseQueryResult<Output<"roblox_list_studios">> }): ReactNode {
  return (
    <Card title="Open Studios">
      <Loaded query={listing}>
        {({ studios }) =>
          studios?.length ? (
            <Rows label="Open Studios">
              {studios.map((studio) => (
                <StudioRow key={studio.studioId} studio={studio} />
              ))}
            </Rows>
          ) : (
            <Empty icon={Box} title="No Studio is connected">
              Open a place in Roblox Studio, and turn on its MCP server in the Assistant's settings. It appears here by itself.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function StudioRow({ studio }: { studio: Hub.place.Studio }): ReactNode {
  const desktop = useDesktop();
  const name = studio.studioName || "Unnamed window";
  const placeId = studio.placeId === "0" ? undefined : studio.placeId;
  const where = studio.placeFile ?? (placeId ? `Place ${placeId}` : "Not published");
  return (
    <Row icon={studio.placeFile ? FileBox : Box} title={name} detail={studio.unavailable ?? where}>
      {placeId && <IconButton icon={Copy} label={`Copy the id of ${name}`} onClick={() => desktop.copyText(placeId, "Place id copied")} />}
      <StudioBadge studio={studio} />
    </Row>
  );
}

function StudioBadge({ studio }: { studio: Hub.place.Studio }): ReactNode {
  if (studio.unavailable) {
    return <Badge tone="warning">Unavailable</Badge>;
  }
  if (studio.playing || studio.testWindow) {
    return (
      <Badge tone="info" icon={Play}>
        Playtest
      </Badge>
    );
  }
  return <Badge tone="good">Connected</Badge>;
}
