console.log('chart' in window ? `drew ${window.chart}` : 'the chart library is missing');
