import { JUNIT } from './junit';
import { programNamed, type Runner } from './runner';

export const gradle: Runner = {
  ...JUNIT,
  sources: /\.(java|kt|scala|groovy)$/,
  manifests: ['build.gradle', 'build.gradle.kts'],
  // Not the wrapper, which downloads Gradle.
  offer: () => 'gradle --offline test --tests {name}',
  program: programNamed('gradlew?'),
  target: '--tests {name}',
};
