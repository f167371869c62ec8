import { Route, Switch } from 'wouter';
import { NotFound } from '../../ui/not-found.tsx';
import { ExamplePage } from './example.tsx';
import { Gallery } from './gallery.tsx';
import { examples } from './library.ts';

export default function Screens() {
  return (
    <Switch>
      <Route path="/examples" component={Gallery} />
      {examples.map((example) => (
        <Route key={example.key} path={`/examples/${example.key}`}>
          <ExamplePage key={example.key} example={example} />
        </Route>
      ))}
      <Route component={NotFound} />
    </Switch>
  );
}
