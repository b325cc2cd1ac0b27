"""The lab's findings in words. In each question's module, `controls` labels its inputs and `tell` words its answer."""
