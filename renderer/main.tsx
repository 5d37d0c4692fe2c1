import '@fontsource-variable/inter/wght.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/controls.css';
import './styles/surfaces.css';
import { createRoot } from 'react-dom/client';
import { Shell } from './shell/shell.tsx';
import { ignoreRepeatedInput } from './ui/repeated-input.ts';

ignoreRepeatedInput();
const root = document.getElementById('root');
if (root) createRoot(root).render(<Shell />);
