import { Icon } from "../../ui/Icon";
import { goTo } from "../evidence/showStep";
import { nameEvent } from "./moment";
import type { Timeline } from "./useTimeline";

export function PastBanner({ timeline }: { timeline: Timeline }) {
  return (
    <div className="banner past-banner">
      <Icon name={timeline.drawing ? "spinner" : "clock"} />
      <p role="status">
        <strong>The past</strong> {timeline.drawing ? "Going to" : "As of"}{" "}
        {nameEvent(timeline.event)}
      </p>
      <button
        className="button compact"
        onClick={() => {
          timeline.close();
          goTo("picture");
        }}
      >
        Back to now
      </button>
    </div>
  );
}
