import type { ComponentChildren, JSX } from 'preact';
import { showControls } from '../base/text';
import { gaveVerdict, type Review } from '../report/review';
import { Icon, PlaceLink } from './controls';
import { Facts, Section } from './layout';
import { Prose, ProseList } from './text';

export function PlanConformance({ review }: { review: Review }): JSX.Element | null {
  const { plan_conformance: plan, plan_step: step } = review;
  if (!plan) return null;
  // An empty list means nothing when the lens did not answer.
  const judged = review.lenses.some((lens) => lens.id === 'plan-conformance' && gaveVerdict(lens.result));
  const { done_when: clauses, files, out_of_scope: extras } = plan;
  const met = clauses.filter((clause) => clause.met).length;
  return (
    <Section
      title="Plan conformance"
      hint={showControls(`${step ?? 'Step'}, found as a ${plan.format}`)}
      look={{ icon: 'milestone' }}
    >
      <div class="card">
        <Check met={clauses.some((clause) => clause.met !== null) ? met === clauses.length : undefined}>
          <h3>
            Done when: {clauses.length > 0 ? `${met} of ${clauses.length} met` : 'no clause was judged'}
          </h3>
          {clauses.map(({ clause, met, file_line: place }, index) => (
            <Check met={met ?? undefined}>
              <p>
                <span class="spoken">{met === null ? 'Not judged' : met ? 'Met' : 'Not met'}: </span>
                <Prose text={clause} />{' '}
                {place && <PlaceLink place={place} message={{ type: 'revealClause', index }} />}
              </p>
            </Check>
          ))}
        </Check>
        <Check met={files.honoured}>
          <h3>Files: {files.honoured ? 'honoured' : 'not honoured'}</h3>
          <Facts rows={{ Declared: files.declared.join(', '), Outside: files.outside.join(', ') }} />
        </Check>
        <Check met={extras.length > 0 ? false : judged || undefined}>
          <h3>
            Produces:{' '}
            {extras.length > 0 ? 'work beyond the step' : judged ? 'nothing beyond the step' : 'not judged'}
          </h3>
          {extras.length > 0 && <ProseList items={extras} />}
        </Check>
      </div>
    </Section>
  );
}

function Check({ met, children }: { met: boolean | undefined; children: ComponentChildren }): JSX.Element {
  return (
    <div class="check">
      {met === undefined ? (
        <Icon icon="dash" tone="quiet" />
      ) : (
        <Icon icon={met ? 'check' : 'close'} tone={met ? 'success' : 'error'} />
      )}
      <div>{children}</div>
    </div>
  );
}
