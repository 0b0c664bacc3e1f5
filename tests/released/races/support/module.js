import './second.js'; console.log('module');
