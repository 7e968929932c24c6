import sympy as sp

A = sp.Matrix([[2, 1], [1, 2]])
P, D = A.diagonalize(normalize=True)
reduced, pivots = A.row_join(sp.Matrix([3, 3])).rref()
r, theta = sp.symbols("r theta", positive=True)
jacobian = sp.Matrix([r * sp.cos(theta), r * sp.sin(theta)]).jacobian([r, theta])

assert A.eigenvals() == {1: 1, 3: 1}
assert (P * D * P.inv()).applyfunc(sp.simplify) == A
assert pivots == (0, 1) and reduced[:, 2] == A.LUsolve(sp.Matrix([3, 3]))
assert jacobian.det().simplify() == r
