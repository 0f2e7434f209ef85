import { plural } from "../../lib/format";
import { Icon } from "../../ui/Icon";

/** Lies over the picture, which stands still for as long as other runs are ahead. */
export function QueueBanner({ place }: { place: number | null }) {
  if (!place || place < 2) return null;
  return (
    <p className="queue-banner card">
      <Icon name="clock" />
      <span>
        <strong>{plural(place - 1, "run is", "runs are")} ahead of yours.</strong> It starts by
        itself.
      </span>
    </p>
  );
}
