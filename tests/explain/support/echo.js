onmessage = ({ data }) => {
  console.log(data);
  postMessage('and back');
};
