// The painter of paint-worklet.html. It sees no document, only a size and the properties that it names.

registerPaint(
  'waves',
  class {
    static inputProperties = ['--colour', '--phase'];

    /**
     * @param {CanvasRenderingContext2D} pen
     * @param {{ width: number, height: number }} size
     * @param {StylePropertyMapReadOnly} properties
     */
    paint(pen, { width, height }, properties) {
      const phase = Number(String(properties.get('--phase')));
      pen.fillStyle = String(properties.get('--colour'));
      pen.globalAlpha = 0.3;
      for (const layer of [1, 2, 3]) {
        pen.beginPath();
        pen.moveTo(0, height);
        for (let x = 0; x < width + 8; x += 8) {
          pen.lineTo(x, height * (0.3 + 0.14 * layer) + 14 * Math.sin(x / (30 + 20 * layer) + phase * layer));
        }
        pen.lineTo(width, height);
        pen.fill();
      }
    }
  },
);
