// ALS's factors have no order: X·T and Y·T⁻ᵀ predict just what X and Y do, for any invertible T. This finds the T
// that gives the singular value decomposition of X·Yᵀ, whose first k factors are its best approximation of rank k.

const LEAST_EIGENVALUE = 1e-6;

/** From XᵀX and YᵀY. Each result is square, with a row for each new factor, the strongest first.
 * `strengths` are their singular values, which the users carry. */
export async function principalFactors(
  userGram: ArrayLike<number>,
  itemGram: ArrayLike<number>,
  factors: number,
): Promise<{ users: Float32Array; items: Float32Array; strengths: number[] }> {
  const { EigenvalueDecomposition, Matrix } = await import('ml-matrix');
  const square = (gram: ArrayLike<number>): InstanceType<typeof Matrix> =>
    Matrix.from1DArray(factors, factors, Array.from(gram));
  const ofItems = new EigenvalueDecomposition(square(itemGram), { assumeSymmetric: true });
  const largest = Math.max(...ofItems.realEigenvalues, 0) || 1;
  const scales = ofItems.realEigenvalues.map((value) =>
    Math.sqrt(Math.max(value, LEAST_EIGENVALUE * largest)),
  );
  const forUsers = ofItems.eigenvectorMatrix.clone().mulRowVector(scales);
  const forItems = ofItems.eigenvectorMatrix.clone().divRowVector(scales);

  const { realEigenvalues: squares, eigenvectorMatrix } = new EigenvalueDecomposition(
    forUsers.transpose().mmul(square(userGram)).mmul(forUsers),
    { assumeSymmetric: true },
  );
  const order = [...squares.keys()].sort((a, b) => squares[b]! - squares[a]!);
  const turn = eigenvectorMatrix.subMatrixColumn(order);
  return {
    strengths: order.map((at) => Math.sqrt(Math.max(squares[at]!, 0))),
    users: Float32Array.from(forUsers.mmul(turn).transpose().to1DArray()),
    items: Float32Array.from(forItems.mmul(turn).transpose().to1DArray()),
  };
}
