import { JUNIT } from './junit';
import { programNamed, type Runner } from './runner';

export const maven: Runner = {
  ...JUNIT,
  sources: /\.(java|kt|scala|groovy)$/,
  manifests: ['pom.xml'],
  // From the root, since a module needs its siblings built. They have no test of this name.
  atRoot: true,
  offer: () => 'mvn --offline -q test -Dtest={name} -Dsurefire.failIfNoSpecifiedTests=false',
  program: programNamed('mvnw?'),
  target: '-Dtest={name}',
};
