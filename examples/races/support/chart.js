Object.assign(window, { chart: 'a chart' });
