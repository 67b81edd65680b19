import { Hand, Pause, Upload, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

import { Button, count, ToneIcon, type Tone } from "../../components";
import { useApprovals } from "../../hub/approvals";
import { useAction } from "../../hub/hooks";
import { useSettings } from "../../hub/settings";

interface Status {
  tone: Tone;
  icon?: LucideIcon;
  title: string;
  text: string;
}

const profileWords: Record<string, string> = {
  observe: "Agents can look, and can change nothing.",
  develop: "Agents ask you before they change anything.",
  autonomous: "Agents work freely, and ask before anything permanent.",
};

/** Answers "is it working, and what needs me?". The number of reachable places is undefined until it is known. */
export function Headline({ reachable }: { reachable?: number }): ReactNode {
  const settings = useSettings().data;
  const resume = useAction("settings_set");
  const { tone, icon, title, text } = statusOf(useApprovals().length, settings, reachable);
  return (
    <header className="heading">
      <span className="tile large" data-tone={tone}>
        <ToneIcon tone={tone} icon={icon} />
      </span>
      <div className="grow" aria-live="polite">
        <h1>{title}</h1>
        <p className="muted">{text}</p>
      </div>
      {settings?.paused && (
        <Button variant="primary" busy={resume.isPending} onClick={() => resume.mutate({ key: "paused", value: "false" })}>
          Resume
        </Button>
      )}
    </header>
  );
}

// The first that holds is shown, in the same order as the tray's icon.
function statusOf(waiting: number, settings?: Hub.settings.Values, reachable?: number): Status {
  if (waiting > 0) {
    return { tone: "warning", icon: Hand, title: `${count(waiting, "request")} waiting for you`, text: "Nothing runs until you allow it." };
  }
  if (settings?.paused) {
    return { tone: "neutral", icon: Pause, title: "Agents are paused", text: "Sidecar refuses their calls until you resume." };
  }
  if (settings?.uploadsOnly) {
    return { tone: "info", icon: Upload, title: "Drop files to upload them", text: "Pictures, sounds and models can go anywhere on this window." };
  }
  if (reachable === undefined || !settings) {
    return { tone: "busy", title: "Looking for Roblox Studio…", text: "This takes a few seconds after a start." };
  }
  if (reachable === 0) {
    return { tone: "neutral", title: "Waiting for Roblox Studio", text: "Agents need an open place. Uploads work without one." };
  }
  return { tone: "good", title: "Ready", text: `${count(reachable, "place")} connected. ${profileWords[settings.profile] ?? ""}` };
}
