export const STANDING = ['correctness', 'bugs', 'security', 'test-quality', 'style'];

export const ran = ({ audit }) => audit.coverage.lenses.filter((one) => one.ran).map((one) => one.lens_id);
export const specialists = (result) => ran(result).filter((id) => !STANDING.includes(id));
export const why = ({ audit }, id) => audit.coverage.lenses.find(({ lens_id }) => lens_id === id).reason;
export const taskOf = ({ api }, id) => api.asked(`lens:${id}`)[0].instruction;
export const signals = (...risk_signals) => ({ classify: { risk_signals } });
export const config = (settings) => ({ '.review/config.json': JSON.stringify(settings) });
