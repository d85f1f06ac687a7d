// The entry of dist/worker.js.
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { ReviewError } from '../../base/errors';
import { ModelFailure } from '../../model/failure';
import type { Model, ModelTraits } from '../../model/model';
import { ask, diagnose, prove, review, reviewAndFix, type AskRequest, type ProofRequest } from '../../review';
import type { HostSide, JobOutcome, Role, ThreadSide } from './protocol';

const JOBS = { review, reviewAndFix, prove, ask, diagnose };

const running = new Map<number, AbortController>();
const awaitingStart = new Map<number, () => void>();
let sends = 0;

const host = createBirpc<HostSide, ThreadSide>(
  {
    async run(id, job, request, models, hints): Promise<JobOutcome> {
      const run = new AbortController();
      running.set(id, run);
      try {
        const result = await JOBS[job](request as ProofRequest & AskRequest, {
          model: models.model && remoteModel(id, 'model', models.model),
          styleModel: models.styleModel && remoteModel(id, 'styleModel', models.styleModel),
          signal: run.signal,
          hints,
          emit: (event) => void host.emit(id, event),
          confirmCost: (likely, warning) => host.confirmCost(id, likely, warning),
          approveTest: (draft) => host.approveTest(id, draft),
        });
        return { result };
      } catch (error) {
        if (error instanceof ReviewError) return { ...error, message: error.message };
        throw error;
      } finally {
        running.delete(id);
      }
    },
    cancel: (id) => running.get(id)?.abort(),
    started: (sendId) => awaitingStart.get(sendId)?.(),
  },
  {
    post: (message) => parentPort?.postMessage(message),
    on: (receive) => parentPort?.on('message', receive),
    eventNames: ['emit'],
    timeout: -1,
  },
);

function remoteModel(id: number, role: Role, traits: ModelTraits): Model {
  return {
    ...traits,
    async send(request, _signal, onStart) {
      const sendId = ++sends;
      awaitingStart.set(sendId, onStart);
      const outcome = await host.send(id, sendId, role, request).finally(() => awaitingStart.delete(sendId));
      if ('reply' in outcome) return outcome.reply;
      throw new ModelFailure(outcome.reason, outcome.details);
    },
  };
}
