//! A canvas is the same whether or not anyone has looked at it between two drawings.

use crate::support::run_script;

#[test]
fn erasing_and_compositing_reach_pixels_that_have_been_read() {
    let code = "
      function pixels(operation, looks) {
        const pen = Object.assign(document.createElement('canvas'), { width: 30, height: 10 }).getContext('2d');
        pen.fillStyle = 'rgb(200 100 0 / 80%)';
        pen.fillRect(0, 0, 20, 10);
        if (looks) pen.getImageData(0, 0, 1, 1);
        pen.fillStyle = 'rgb(0 100 200 / 60%)';
        pen.globalCompositeOperation = operation;
        pen[operation === 'erase' ? 'clearRect' : 'fillRect'](10, 0, 20, 10);
        return [5, 15, 25].flatMap((x) => [...pen.getImageData(x, 5, 1, 1).data]);
      }
      const operations = 'erase source-over source-in source-out source-atop destination-over destination-in'
        + ' destination-out destination-atop lighter copy xor multiply screen difference';
      for (const operation of operations.split(' ')) {
        const [unseen, seen] = [pixels(operation, false), pixels(operation, true)];
        if (unseen.some((value, index) => Math.abs(value - seen[index]) > 2)) console.log(operation, unseen, seen);
      }
      console.log(pixels('erase', true).slice(3, 8).join())";
    assert_eq!(run_script(code, &[]).clean(), "204,0,0,0,0\n");
}
