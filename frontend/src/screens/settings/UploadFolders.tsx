import { Folder, FolderPlus, X } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Card, IconButton, Row, Rows } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction } from "../../hub/hooks";

export function UploadFolders({ folders }: { folders: string[] }): ReactNode {
  const desktop = useDesktop();
  const change = useAction("settings_set", { done: "Upload folders saved" });
  const save = (list: string[]): void => change.mutate({ key: "uploadRoots", value: JSON.stringify([...new Set(list)]) });
  const add = async (): Promise<void> => {
    const folder = await desktop.pickFolder("Choose a folder that agents may upload from");
    if (folder) {
      save([...folders, folder]);
    }
  };

  const reach = folders.length === 0 ? "Agents cannot upload until you add a folder." : "Agents may upload only from these folders.";
  return (
    <Card
      title="Upload folders"
      description={`${reach} Files that you drop or pick yourself need none.`}
      actions={
        <Button icon={FolderPlus} onClick={() => void add()}>
          Add folder
        </Button>
      }
    >
      {folders.length > 0 && (
        <Rows label="Upload folders">
          {folders.map((folder) => (
            <Row key={folder} icon={Folder} title={folder}>
              <IconButton icon={X} label={`Remove ${folder}`} onClick={() => save(folders.filter((other) => other !== folder))} />
            </Row>
          ))}
        </Rows>
      )}
    </Card>
  );
}
