import sympy as sp
from sympy.parsing.sympy_parser import convert_xor, implicit_multiplication_application, parse_expr, standard_transformations

x, y = sp.symbols("x y")
rules = standard_transformations + (implicit_multiplication_application, convert_xor)
expr = parse_expr("x^3 - 6x^2 + 11x - 6", transformations=rules)
poly = sp.Poly(expr, x)
system = sp.solve([x + y - 5, x - y - 1], [x, y], dict=True)

assert poly.all_coeffs() == [1, -6, 11, -6]
assert poly.real_roots() == [1, 2, 3]
assert sp.solveset(expr > 0, x, domain=sp.S.Reals).contains(4)
assert system == [{x: 3, y: 2}]
assert r"\left(x - 1\right)" in sp.latex(expr.factor())
