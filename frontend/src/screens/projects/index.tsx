import { FolderGit2, FolderPlus } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Empty, Loaded, Page } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction, useOperation } from "../../hub/hooks";
import type { Screen } from "../../shell/screen";
import { ProjectCard } from "./ProjectCard";

export const projects: Screen = { id: "projects", title: "Projects", icon: FolderGit2, Component: Projects };

// Files and other people's Rojo servers change without the hub hearing of it.
const lookAgainMs = 2000;

function Projects(): ReactNode {
  const query = useOperation("projects_list", {}, { topics: ["projects"], everyMs: lookAgainMs });
  return (
    <Page title="Projects" description="Agents change what Rojo syncs on disk, and everything else in Studio." actions={<AddProject />}>
      <Loaded query={query}>
        {({ projects }) =>
          projects?.length ? (
            projects.map((project) => <ProjectCard key={project.dir} project={project} />)
          ) : (
            <Empty icon={FolderGit2} title="No projects yet">
              Add the folder of a game. Sidecar finds its Rojo project, and writes its own settings to .sidecar there.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function AddProject(): ReactNode {
  const desktop = useDesktop();
  const add = useAction("projects_init", {
    done: ({ rojoFiles }) => (rojoFiles?.length ? `Added, with ${rojoFiles.join(" and ")}` : "Added as a Studio-only project"),
  });
  const pick = async (): Promise<void> => {
    const dir = await desktop.pickFolder("Choose a project’s folder");
    if (dir) {
      add.mutate({ dir });
    }
  };
  return (
    <Button variant="primary" icon={FolderPlus} busy={add.isPending} onClick={() => void pick()}>
      Add project
    </Button>
  );
}
