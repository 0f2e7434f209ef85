import { useMutation } from "@tanstack/react-query";
import { formatMoment } from "../lib/format";
import { DAMAGED, MAX_RECORDING_MIB, readRecording } from "../shell/sharing/recording";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { FileDrop } from "../ui/FileDrop";
import { Icon } from "../ui/Icon";
import { ErrorNotice, StatePage } from "../ui/States";
import { ReadOnlyRoom } from "./ReadOnlyRoom";

/** Plays a file. It calls no API, so it works whatever is down. */
export default function RecordingPage() {
  const reading = useMutation({ mutationFn: readRecording, gcTime: 0 });
  const recording = reading.data;

  const chooser = (error: Error | null) => (
    <StatePage icon="record" title="Play a recording">
      <p className="muted">
        A recording shows a run as it was saved, step by step. It plays in your browser: nothing is
        uploaded, and nothing is computed.
      </p>
      <FileDrop label="Choose a recording" busy={reading.isPending} onFile={reading.mutate}>
        Or drop a .recording.json file here, of up to {MAX_RECORDING_MIB} MiB.
      </FileDrop>
      <ErrorNotice error={error} />
    </StatePage>
  );
  if (!recording) return chooser(reading.error);

  const banner = (
    <div className="banner source-banner">
      <Icon name="record" />
      <p>
        <strong>Recording</strong> Not live. Saved {formatMoment(recording.recorded_at)}
      </p>
      <button className="button compact" onClick={reading.reset}>
        Play another
      </button>
    </div>
  );
  // Only a room knows its scenario's data, so what it can't draw is refused here.
  return (
    <ErrorBoundary
      key={reading.submittedAt}
      fallback={chooser(new Error(`${DAMAGED}: its room can't draw what it holds.`))}
    >
      <ReadOnlyRoom view={recording} banner={banner} play />
    </ErrorBoundary>
  );
}
