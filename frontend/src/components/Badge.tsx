import { CircleCheck, CircleDashed, CircleX, Info, LoaderCircle, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export type Tone = "good" | "warning" | "bad" | "info" | "busy" | "neutral";

const icons: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  warning: TriangleAlert,
  bad: CircleX,
  info: Info,
  busy: LoaderCircle,
  neutral: CircleDashed,
};

export function ToneIcon({ tone, icon }: { tone: Tone; icon?: LucideIcon }): ReactNode {
  const Icon = icon ?? icons[tone];
  return <Icon className={tone === "busy" ? "spin" : undefined} aria-hidden />;
}

/** One status, as a word, an icon and a colour, so that none of them has to carry it alone. */
export function Badge({ tone, icon, children }: { tone: Tone; icon?: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      <ToneIcon tone={tone} icon={icon} />
      {children}
    </span>
  );
}
