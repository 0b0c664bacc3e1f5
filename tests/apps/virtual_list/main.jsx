import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef } from 'react';
import { createRoot } from 'react-dom/client';

function List() {
  const port = useRef();
  const list = useVirtualizer({ count: 10000, estimateSize: () => 30, getScrollElement: () => port.current });
  const report = () => console.log(port.current.scrollTop, port.current.innerText.split('\n').join());
  return (
    <>
      <button id="report" onClick={report}>Report</button>
      <button id="jump" onClick={() => list.scrollToIndex(5000, { align: 'start' })}>Jump</button>
      <button id="finish" onClick={() => console.log('done')}>Finish</button>
      <div id="port" ref={port} style={{ height: 200, overflow: 'auto' }}>
        <div style={{ height: list.getTotalSize(), position: 'relative' }}>
          {list.getVirtualItems().map(({ index, start }) => (
            <div key={index} data-index={index} ref={list.measureElement}
              style={{ position: 'absolute', height: index === 2 ? 60 : 30, transform: `translateY(${start}px)` }}>{index}</div>
          ))}
        </div>
      </div>
    </>
  );
}
createRoot(root).render(<List />);
