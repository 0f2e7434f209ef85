import "./plans.css";

import type { Receipt } from "../../api/types";
import { formatMoment } from "../../lib/format";

export function ReceiptLine({ receipt }: { receipt: Receipt }) {
  return (
    <>
      {receipt.reason && <p className="receipt-reason">Reason: {receipt.reason}</p>}
      <details className="receipt small">
        <summary>
          Receipt · {formatMoment(receipt.decided_at)}
          {receipt.imported && " · Imported: nobody decided it here"}
        </summary>
        <code>{receipt.decision_id}</code> · revision {receipt.revision}
        {receipt.event !== null && ` · event ${receipt.event}`}
      </details>
    </>
  );
}
