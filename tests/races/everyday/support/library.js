self.greet = () => 'hello';
