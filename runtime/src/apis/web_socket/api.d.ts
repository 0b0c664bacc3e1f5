/** A message has data, and anything else is the end of the connection. That is clean if it has a code. */
interface SocketNews {
  data?: string | ArrayBuffer;
  code?: number;
  reason?: string;
  hasFailed?: boolean;
}

interface Host {
  /** This and `awaitSocket` return what `abandonFetch` takes. The steps get null if it has failed. */
  openSocket(
    url: string,
    protocols: string,
    steps: (opening: { connection: object; protocol: string } | null) => Steps,
  ): number;
  /** The steps get null if a steered run has stopped listening. */
  awaitSocket(connection: object, steps: (news: SocketNews | null) => Steps): number;
  /** False if too much is waiting to be sent. */
  sendOnSocket(connection: object, data: string | BufferSource): boolean;
  closeSocket(connection: object, code: number | undefined, reason: string): void;
  unsentOnSocket(connection: object): number;
}
