import { useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { Link, Outlet, RouterProvider, createBrowserRouter, useLoaderData, useLocation, useNavigate } from 'react-router';

function Frame() {
  const [{ pathname, search }, navigate] = [useLocation(), useNavigate()];
  useEffect(() => console.log(performance.navigation.type, pathname + search, document.querySelector('main').innerText), [pathname]);
  return (
    <>
      <Link to="/books/2?tab=a">A book</Link>
      <button id="reload" onClick={() => location.reload()}>Reload</button>
      <button id="back" onClick={() => navigate('/')}>Home</button>
      <button id="finish" onClick={() => console.log('done')}>Finish</button>
      <main><Outlet /></main>
    </>
  );
}

const children = [
  { index: true, element: <h1>Shelf</h1> },
  { path: 'books/:id', loader: ({ params }) => fetch(`/data/${params.id}.json`), Component: () => <h2>{useLoaderData().title}</h2> },
];
createRoot(root).render(<RouterProvider router={createBrowserRouter([{ path: '/', Component: Frame, HydrateFallback: () => null, children }])} />);
