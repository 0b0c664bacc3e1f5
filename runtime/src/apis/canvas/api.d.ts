/** Pixels that never change. It has none if a side is zero, or if its image has yet to load. */
interface Picture {
  pixels: object | null;
  width: number;
  height: number;
  isTainted: boolean;
}

interface Host {
  /** The handle of a bitmap that can be drawn on. It has no size yet. */
  createBitmap(): object;
  /** It resets the drawing state too. */
  resizeBitmap(bitmap: object, width: number, height: number): void;
  replaceBitmap(bitmap: object, picture: Picture): void;
  /** Once it has been taken to be shown, the next drawing calls `onDraw` again. */
  pictureOfBitmap(bitmap: object, isToBeShown: boolean): Picture;
  contextOfBitmap(bitmap: object, settings: unknown, canvas: object, onDraw: () => void): object;
  pictureOfElement(element: Element): Picture;
  pictureOfRows(rgba: Uint8ClampedArray, width: number): Picture;
  decodePicture(bytes: Bytes): Picture;
  /** With the type that was used. */
  encodePicture(picture: Picture, type: string): [string, Bytes] | null;
  /** Takes a rectangle of the picture, and the size that it is to have. */
  redrawPicture(
    picture: Picture,
    ...how: [
      x: number,
      y: number,
      across: number,
      down: number,
      width: number,
      height: number,
      flips: boolean,
      smooths: boolean,
    ]
  ): Picture;
  showPicture(canvas: HTMLCanvasElement, picture: Picture): void;
}

interface Internal {
  /** For structured cloning. A canvas travels as a port, and a bitmap as its fields. */
  pictureTransfers: {
    fieldsOf(bitmap: object): unknown[];
    bitmapOf(fields: unknown[]): object;
    check(transferred: object): void;
    close(bitmap: object): void;
    send(canvas: object): [MessagePort, unknown[]];
    receive(port: MessagePort, fields: unknown[]): object;
  };
}
