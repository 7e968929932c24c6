import sympy as sp

x = sp.symbols("x", real=True)
y = sp.Function("y")
solution = sp.dsolve(sp.Eq(y(x).diff(x, 2) + y(x), 0), y(x), ics={y(0): 0, y(x).diff(x).subs(x, 0): 1})
series = solution.rhs.series(x, 0, 6).removeO()
area = sp.integrate(sp.exp(-x**2), (x, -sp.oo, sp.oo))
approx = sp.lambdify(x, series, modules="math", cse=True)

assert solution.rhs == sp.sin(x)
assert series.coeff(x, 3) == sp.Rational(-1, 6)
assert area == sp.sqrt(sp.pi)
assert abs(approx(0.1) - 0.0998334) < 1e-6
